// Binds the channel through which a notebook's cell shows a viewer.
#include "present/viewer/channel.hpp"

#include "native.hpp"

namespace transom::python {

void bind_channel(nb::module_& module) {
    using present::Channel;
    module.def("channel_script", &Channel::script);
    module.def("open_channel", [](Handle<Viewer>& viewer) { return Handle(Channel(*viewer)); });
    nb::class_<Handle<Channel>>(module, "Channel")
        .def("is_open", method(&Channel::is_open))
        .def("close", method(&Channel::close), WithoutGil())
        .def("send",
             [](Handle<Channel>& channel, const nb::bytes& message) {
                 const std::span bytes(static_cast<const std::byte*>(message.data()),
                                       message.size());
                 const GilRelease released;
                 channel->send(bytes);
             })
        .def("receive", [](Handle<Channel>& channel, double seconds) {
            Channel::Message message;
            {
                const GilRelease released;
                message = channel->receive(seconds);
            }
            return message ? nb::object(nb::bytes(message->data(), message->size())) : nb::none();
        });
}

} // namespace transom::python
