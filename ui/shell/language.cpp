#include "ui/shell/language.h"

#include "ui/shell/main_window.h"
#include "ui/widgets/text.h"

#include <QActionGroup>
#include <QApplication>
#include <QLibraryInfo>
#include <QMenu>
#include <QProcess>
#include <QSettings>
#include <QTranslator>

namespace dumpscope::ui {
namespace {

/// Gives Qt the texts that are built into core.
class BuiltInTranslator : public QTranslator {
public:
    using QTranslator::QTranslator;

    QString translate(const char* /*context*/, const char* source, const char* meaning, int /*count*/) const override {
        return QString::fromUtf8(findTranslation(source, meaning != nullptr ? meaning : ""));
    }

    bool isEmpty() const override { return false; }
};

void chooseLanguage(const QString& name, MainWindow& window) {
    QSettings settings;
    settings.setValue("language", name);
    settings.sync();
    if (preferredLanguage() == currentLanguage()) {
        return;
    }
    // A live job cannot be opened again.
    if (window.live().isListening() || window.live().isShown()) {
        window.session().notify(QObject::tr("The language changes the next time you start Dumpscope."));
        return;
    }
    QStringList arguments{"--"};
    std::ranges::transform(window.session().paths(), std::back_inserter(arguments), toQt);
    if (window.close()) {
        QProcess::startDetached(QApplication::applicationFilePath(), arguments);
    }
}

} // namespace

Language preferredLanguage() {
    const QString chosen = QSettings().value("language").toString();
    return chosen.isEmpty() ? systemLanguage() : languageOf(chosen.toStdString());
}

void applyLanguage(Language language) {
    setLanguage(language);
    if (language == Language::Chinese) {
        QApplication::installTranslator(new BuiltInTranslator(qApp));
        // For Qt's own dialogs, whose contexts are not ours. The last one installed is asked first.
        if (auto* own = new QTranslator(qApp);
            own->load("qtbase_zh_CN", QLibraryInfo::path(QLibraryInfo::TranslationsPath))) {
            QApplication::installTranslator(own);
        }
    }
}

void addLanguageMenu(QMenu& parent, MainWindow& window) {
    QMenu* menu = parent.addMenu(QObject::tr("&Language"));
    auto* group = new QActionGroup(menu);
    for (const auto& [title, name] :
         {std::pair(QObject::tr("As the system"), QString()), {"English", "en"}, {"简体中文", "zh_CN"}}) {
        QAction* action = group->addAction(
            menu->addAction(title, &window, [chosen = name, &window] { chooseLanguage(chosen, window); }));
        action->setCheckable(true);
        action->setChecked(QSettings().value("language").toString() == name);
    }
}

} // namespace dumpscope::ui
