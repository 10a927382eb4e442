transom_folder_headers(interop)

add_library(transom_interop SHARED
    adapter.cpp array.cpp array_state.cpp bridge.cpp camera.cpp consumer.cpp consumer_lease.cpp
    core.cpp cpu_time.cpp device_list.cpp embed.cpp features.cpp fetcher.cpp frame.cpp gpu.cpp
    instance.cpp lane.cpp lease.cpp ledger.cpp memory.cpp names.cpp ordering.cpp pairing.cpp
    pinned_pool.cpp producer.cpp reading.cpp reaper.cpp relay.cpp shape.cpp sharing.cpp stager.cpp
    storage.cpp stream_order.cpp strides.cpp subscription.cpp survey.cpp texture.cpp thread.cpp
    transaction.cpp vk.cpp vulkan_loader.cpp)
transom_library(transom_interop interop)
target_link_libraries(transom_interop PRIVATE
    $<BUILD_INTERFACE:transom_compute> $<BUILD_INTERFACE:transom_interop_headers>
    transom_deps::vulkan Threads::Threads)
