# The C interface, which is part of libtransom.
