#include "core/base/error.h"

namespace dumpscope {

std::string Error::text() const {
    return file.empty() ? message.text() : file + ": " + message.text();
}

tl::unexpected<Error> fail(std::string file, Message message) {
    return tl::make_unexpected(Error{std::move(file), std::move(message)});
}

tl::unexpected<Error> fail(Message message) {
    return fail({}, std::move(message));
}

tl::unexpected<Error> cancelled() {
    return tl::make_unexpected(Error{.message = Message("cancelled"), .cancelled = true});
}

} // namespace dumpscope
