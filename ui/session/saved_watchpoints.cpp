#include "ui/session/saved_watchpoints.h"

#include "core/base/output.h"
#include "core/watch/watch_file.h"
#include "ui/widgets/strings.h"

#include <QDateTime>
#include <QFile>
#include <QFileInfo>

namespace dumpscope::ui {

Result<std::optional<WatchSet>> SavedWatchpoints::loadIfChanged() {
    const std::scoped_lock lock(m_mutex);
    const Result<FileStamp> stamp = stampOf(m_path);
    if (!stamp || (m_stamp && m_stamp->hasSizeAndTimeOf(*stamp))) {
        return std::nullopt;
    }
    m_stamp = *stamp;
    Result<WatchSet> saved = loadWatchFile(m_path);
    if (saved) {
        return std::move(*saved);
    }
    // The next edit would overwrite it.
    const QString kept = toQt(m_path) + QDateTime::currentDateTime().toString(".yyyyMMdd-hhmmss");
    // A file that cannot be read cannot be copied either.
    if (!QFile::copy(toQt(m_path), kept) && !QFile::rename(toQt(m_path), kept)) {
        return tl::make_unexpected(saved.error());
    }
    return fail(m_path, Message("{}; a copy is kept as {}", saved.error().message, toPath(kept)));
}

Result<> SavedWatchpoints::save(const WatchSet& set, std::uint64_t edit) {
    const std::scoped_lock lock(m_mutex);
    if (edit <= m_savedEdit) {
        return {};
    }
    RETURN_IF_ERROR(createFolders(toPath(QFileInfo(toQt(m_path)).path())));
    RETURN_IF_ERROR(writeFile(m_path, watchFileText(set)));
    m_savedEdit = edit;
    m_stamp = stampOf(m_path).value_or(FileStamp());
    return {};
}

} // namespace dumpscope::ui
