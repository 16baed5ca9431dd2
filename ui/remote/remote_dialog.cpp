#include "ui/remote/remote_dialog.h"

#include "core/base/file.h"
#include "core/base/system/host.h"
#include "core/source/remote/ssh_config.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>

namespace dumpscope::ui {
namespace {

constexpr int kNameRole = Qt::UserRole;
constexpr int kIsFolderRole = Qt::UserRole + 1;
constexpr int kMostRememberedHosts = 8;

/// The most recent first, each with the folder that was browsed last.
QList<std::pair<QString, QString>> rememberedPlaces() {
    QList<std::pair<QString, QString>> places;
    const QStringList items = QSettings().value("remote/places").toStringList();
    for (qsizetype i = 0; i + 1 < items.size(); i += 2) {
        places.append({items[i], items[i + 1]});
    }
    return places;
}

QString lastFolderOn(const QString& hosts) {
    for (const auto& [remembered, folder] : rememberedPlaces()) {
        if (remembered == hosts) {
            return folder;
        }
    }
    return "~";
}

void rememberPlace(const QString& hosts, const QString& folder) {
    QStringList items{hosts, folder};
    for (const auto& [otherHosts, otherFolder] : rememberedPlaces().mid(0, kMostRememberedHosts)) {
        if (otherHosts != hosts) {
            items << otherHosts << otherFolder;
        }
    }
    QSettings().setValue("remote/places", items);
}

/// Enter in a field or in the list acts there, and does not also accept the dialog.
class EnterCatcher : public QObject {
public:
    EnterCatcher(QWidget* widget, std::function<void()> act) : QObject(widget), m_act(std::move(act)) {
        widget->installEventFilter(this);
    }

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
        if (key != Qt::Key_Return && key != Qt::Key_Enter) {
            return false;
        }
        m_act();
        return true;
    }

private:
    std::function<void()> m_act;
};

} // namespace

RemoteDialog::RemoteDialog(QWidget* parent, const QString& title, PathsHandler use)
    : QDialog(parent), m_use(std::move(use)), m_hosts(new QComboBox), m_path(new QLineEdit), m_entries(new QListWidget),
      m_status(new WrappedText("dim")) {
    setWindowTitle(title);
    m_hosts->setEditable(true);
    m_hosts->setInsertPolicy(QComboBox::NoInsert);
    m_hosts->setAccessibleName(tr("Host"));
    m_hosts->lineEdit()->setPlaceholderText(tr("user@host, or several with commas between them"));
    QStringList hosts;
    for (const auto& [remembered, folder] : rememberedPlaces()) {
        hosts << remembered;
    }
    std::ranges::transform(remote::configuredHosts(os::homeFolder()), std::back_inserter(hosts), toQt);
    hosts.removeDuplicates();
    m_hosts->addItems(hosts);
    m_path->setAccessibleName(tr("Path on the host"));
    m_entries->setAccessibleName(tr("Content of the folder"));
    m_entries->setUniformItemSizes(true);
    m_status->setAccessibleName(tr("State of the connection"));
    auto* list = new QPushButton(tr("Connect"));
    list->setAutoDefault(false);
    QDialogButtonBox* buttons = dialogButtons(this);
    buttons->button(QDialogButtonBox::Ok)->setText(tr("Open"));

    auto* layout = new QGridLayout(this);
    layout->addWidget(plainLabel(tr("Host")), 0, 0);
    layout->addWidget(m_hosts, 0, 1);
    layout->addWidget(list, 0, 2);
    layout->addWidget(plainLabel(tr("Path")), 1, 0);
    layout->addWidget(m_path, 1, 1, 1, 2);
    layout->addWidget(m_entries, 2, 0, 1, 3);
    layout->addWidget(m_status, 3, 0, 1, 3);
    layout->addWidget(buttons, 4, 0, 1, 3);
    layout->setColumnStretch(1, 1);
    resizeWithinScreen(*this, {620, 520});

    connect(list, &QPushButton::clicked, this, &RemoteDialog::browse);
    connect(m_hosts, &QComboBox::currentIndexChanged, this, &RemoteDialog::startAtLastFolder);
    connect(m_entries, &QListWidget::itemDoubleClicked, this, &RemoteDialog::enter);
    connect(m_entries, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (item != nullptr) {
            const QString name = item->data(kNameRole).toString();
            m_path->setText(name == ".." ? toQt(m_listed)
                                         : toQt(joinPath(m_listed == "/" ? "" : m_listed, toPath(name))));
        }
    });
    new EnterCatcher(m_hosts, [this] { browse(); });
    new EnterCatcher(m_path, [this] { browse(); });
    new EnterCatcher(m_entries, [this] { enter(m_entries->currentItem()); });
    startAtLastFolder();
    showStatus(tr("Dumpscope runs your own ssh. The dump stays on the host."), false);
}

void RemoteDialog::startAtLastFolder() {
    m_lane.drop();
    m_entries->clear();
    m_listed.clear();
    m_path->setText(lastFolderOn(m_hosts->currentText()));
}

std::vector<remote::HostAddress> RemoteDialog::typedHosts() {
    static const QRegularExpression kSeparators("[\\s,;，、]+");
    std::vector<remote::HostAddress> hosts;
    for (const QString& name : m_hosts->currentText().split(kSeparators, Qt::SkipEmptyParts)) {
        const Result<remote::HostAddress> host = remote::HostAddress::parse(name.toStdString());
        if (!host) {
            showStatus(toQt(host.error().text()), true);
            return {};
        }
        hosts.push_back(*host);
    }
    if (hosts.empty()) {
        showStatus(tr("Name a host first."), true);
    } else if (!m_path->text().trimmed().startsWith('/') && !m_path->text().trimmed().startsWith('~')) {
        showStatus(sentence(Message("a path on a host must begin with / or ~/").text()), true);
        return {};
    }
    return hosts;
}

void RemoteDialog::browse() {
    const std::vector<remote::HostAddress> hosts = typedHosts();
    if (hosts.empty()) {
        return;
    }
    const remote::RemotePath folder{hosts.front(), toPath(m_path->text().trimmed())};
    m_connection = remote::connectionTo(folder.host);
    showStatus(tr("Asking %1…").arg(toQt(folder.host.name())), false);
    m_lane.run([folder](const Job& job) { return remote::listRemoteFolder(folder, job); },
               [this](const Result<remote::FolderListing>& listing) {
                   if (listing) {
                       showListing(*listing);
                   } else {
                       showStatus(listing.error().cancelled ? QString() : toQt(listing.error().text()), true);
                   }
               });
}

void RemoteDialog::showListing(const remote::FolderListing& listing) {
    m_listed = listing.path;
    m_entries->clear();
    const QIcon folderIcon = icon("folder2-open");
    const QIcon fileIcon = icon("file-earmark");
    const auto add = [&](const std::string& name, bool isFolder) {
        auto* item = new QListWidgetItem(isFolder ? folderIcon : fileIcon, toQt(printable(name)), m_entries);
        item->setData(kNameRole, toQt(name));
        item->setData(kIsFolderRole, isFolder);
    };
    if (listing.path != "/") {
        add("..", true);
    }
    for (const remote::FolderListing::Entry& entry : listing.entries) {
        add(entry.name, entry.isFolder);
    }
    m_entries->setFocus();
    m_path->setText(toQt(listing.path));
    showStatus(listing.isCut
                   ? tr("The folder has more than is listed. You can type a path.")
                   : tr("Open takes the path above: a run's folder, any folder above or inside it, or a file."),
               false);
}

void RemoteDialog::showStatus(const QString& text, bool isError) {
    setStyleProperty(m_status, "role", isError ? "error" : "dim");
    m_status->setContent(text);
}

void RemoteDialog::enter(const QListWidgetItem* item) {
    if (item == nullptr) {
        return;
    }
    m_path->setText(toQt(joinPath(m_listed == "/" ? "" : m_listed, toPath(item->data(kNameRole).toString()))));
    if (item->data(kIsFolderRole).toBool()) {
        browse();
    } else {
        accept();
    }
}

void RemoteDialog::accept() {
    std::vector<std::string> paths;
    for (const remote::HostAddress& host : typedHosts()) {
        paths.push_back(remote::RemotePath{host, toPath(m_path->text().trimmed())}.text());
    }
    if (paths.empty()) {
        return;
    }
    const QString hosts = m_hosts->currentText().trimmed();
    rememberPlace(hosts, m_listed.empty() ? lastFolderOn(hosts) : toQt(m_listed));
    m_use(std::move(paths));
    QDialog::accept();
}

} // namespace dumpscope::ui
