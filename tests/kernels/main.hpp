#pragma once

#include <transom/stream.hpp>

/// That of the compiler which built the tests.
transom::Stream tested_stream();
