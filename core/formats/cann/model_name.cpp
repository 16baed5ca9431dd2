#include "core/formats/cann/model_name.h"

#include "core/formats/cann/offline_model.h"
#include "core/formats/message/message_reader.h"

namespace dumpscope::cann {

ModelName readModelName(const GraphFile& graphs, const Job& job) {
    if (graphs.modelName) {
        return *graphs.modelName;
    }
    constexpr std::size_t kNameAt = 84;
    constexpr std::size_t kLongestName = 31;
    const Result<File> file = File::open(graphs.path);
    if (!file) {
        return {};
    }
    const Job quietJob{.stop = job.stop};
    ByteStream stream(*file, quietJob);
    const std::string_view head = stream.window();
    if (isOfflineModel(head)) {
        std::string_view name = head.substr(std::min(kNameAt, head.size()), kLongestName);
        name = name.substr(0, name.find('\0'));
        return {std::string(name), name.size() == kLongestName};
    }
    // JSON has its keys sorted, and the name last. The text form has it first or not at all.
    const bool isJson = head.find('{') < head.find_first_of("abcdefghijklmnopqrstuvwxyz");
    const std::unique_ptr<MessageReader> in = makeTextReader(stream);
    for (in->enter(); in->next();) {
        if (in->is("name")) {
            return {in->text()};
        }
        if (!isJson) {
            break;
        }
    }
    return {};
}

} // namespace dumpscope::cann
