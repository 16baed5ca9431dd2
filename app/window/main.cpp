#include "core/base/system/heap.h"
#include "core/base/version.h"
#include "ui/remote/askpass.h"
#include "ui/shell/language.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QSettings>

#include <algorithm>
#include <cstdio>

namespace dumpscope::ui {
namespace {

constexpr int kCouldNotRun = 2;

int refuse(const QString& message) {
    (void)std::fputs(("dumpscope: " + printable(message.toStdString()) + "\n").c_str(), stderr);
    return kCouldNotRun;
}

/// Saves the window once it has been at rest for a few moments, in which queued layouts and plots catch up.
void saveWhenSettled(MainWindow& window, const QString& file) {
    auto* timer = new QTimer(&window);
    const auto failure = std::make_shared<QString>();
    QObject::connect(&window.session(), &Session::noticed, timer, [failure](const QString& text, bool isError) {
        if (isError) {
            *failure = text;
        }
    });
    QObject::connect(timer, &QTimer::timeout, &window, [&window, file, failure, idleTicks = 0]() mutable {
        if (!window.isSettled()) {
            idleTicks = 0;
            return;
        }
        ++idleTicks;
        if (idleTicks == 4) {
            if (const Result<> allowed = window.session().inputs().refuseAsOutput(toPath(file)); !allowed) {
                *failure = toQt(allowed.error().text());
            } else if (!window.grab().save(file)) {
                *failure = QObject::tr("%1: the file cannot be written").arg(file);
            }
            QApplication::exit(failure->isEmpty() ? 0 : refuse(*failure));
        }
    });
    timer->start(40);
}

std::optional<QSize> parseWindowSize(const QString& text) {
    constexpr int kShortest = 200;
    constexpr int kLongest = 8000;
    const QSize size(text.section('x', 0, 0).toInt(), text.section('x', 1).toInt());
    if (std::min(size.width(), size.height()) < kShortest || std::max(size.width(), size.height()) > kLongest) {
        return std::nullopt;
    }
    return size;
}

bool displayIsAvailable() {
#if defined(Q_OS_WIN) || defined(Q_OS_MACOS)
    return true;
#else
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#endif
}

bool prefersDark() {
    const bool systemIsDark = QApplication::palette().window().color().lightness() < 128;
    return QSettings().value("dark", systemIsDark).toBool();
}

int answerSsh(const QString& question) {
    applyTheme(prefersDark());
    applyLanguage(preferredLanguage());
    const std::optional<QString> answer = askForSsh(question);
    return answer && std::puts(answer->toUtf8().constData()) >= 0 ? 0 : 1;
}

int run(int argc, char** argv) {
    // Qt must not take a question for one of its options.
    const QString questionOfSsh = wasStartedBySsh() && argc > 1 ? QString::fromUtf8(argv[1]) : QString();
    if (wasStartedBySsh()) {
        argc = 1;
    }
    const bool hasDisplay = displayIsAvailable();
    if (!hasDisplay) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // That platform warns of every window feature that it lacks.
        qputenv("QT_LOGGING_RULES", "default.warning=false");
    }
    returnLargeBlocksToSystem();
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("dumpscope");
    QApplication::setApplicationName("dumpscope");
    QApplication::setApplicationVersion(toQt(programVersion()));
    if (wasStartedBySsh()) {
        return answerSsh(questionOfSsh);
    }

    QCommandLineParser parser;
    parser.setApplicationDescription("Inspects tensor dumps from Ascend (CANN), MindSpore and msprobe.");
    const QCommandLineOption help = parser.addHelpOption();
    const QCommandLineOption version = parser.addVersionOption();
    parser.addPositionalArgument(
        "PATH", "A run's folder, any folder above or inside it, an archive, or single files; also HOST:/PATH.",
        "[PATH...]");
    parser.addOptions(
        {{"view",
          "Start in this view: overview, layers, tensors, graph, tensor or compare. For layers and compare, a second "
          "PATH is the reference.",
          "VIEW"},
         {"select", "Select the first operator with this name, scope or glob.", "OP_GLOB"},
         {"graph", "A graph file for the dump, if none lies beside it.", "FILE"},
         {"theme", "light or dark.", "THEME"},
         {"language", "en or zh.", "LANGUAGE"},
         {"size", "The size of the window in pixels, such as 1366x768.", "WIDTHxHEIGHT"},
         {"screenshot", "Wait until loading is done, save the window, and exit. Needs no display.", "FILE.png"}});
    if (!parser.parse(QApplication::arguments())) {
        return refuse(parser.errorText());
    }
    if (parser.isSet(version)) {
        parser.showVersion();
    }
    if (parser.isSet(help) || parser.isSet("help-all")) {
        parser.showHelp();
    }
    if (!hasDisplay && !parser.isSet("screenshot")) {
        return refuse("there is no display; use dumpscope-cli, or --screenshot FILE.png");
    }
    if (!parser.isSet("screenshot")) {
        answerQuestionsOfSsh();
    }
    const QString theme = parser.value("theme").toLower();
    if (parser.isSet("theme") && theme != "light" && theme != "dark") {
        return refuse("--theme must be light or dark");
    }
    applyTheme(parser.isSet("theme") ? theme == "dark" : prefersDark());

    applyLanguage(parser.isSet("language") ? languageOf(parser.value("language").toStdString()) : preferredLanguage());
    MainWindow window;
    if (parser.isSet("view") && !window.viewNames().contains(parser.value("view"))) {
        return refuse("--view must be one of: " + window.viewNames().join(", "));
    }
    if (parser.isSet("size")) {
        const std::optional<QSize> size = parseWindowSize(parser.value("size"));
        if (!size) {
            return refuse("--size must be a width and a height from 200 to 8000, such as 1366x768");
        }
        window.resize(*size);
    } else if (parser.isSet("screenshot")) {
        window.resize(1500, 900);
    }
    if (parser.isSet("screenshot")) {
        saveWhenSettled(window, parser.value("screenshot"));
    }
    std::vector<std::string> paths;
    std::ranges::transform(parser.positionalArguments(), std::back_inserter(paths), toPath);
    std::vector<std::string> reference;
    const bool viewTakesReference = parser.value("view") == "compare" || parser.value("view") == "layers";
    if (viewTakesReference && paths.size() == 2) {
        reference.push_back(paths.back());
        paths.pop_back();
    }
    if (!paths.empty()) {
        window.session().open(std::move(paths));
        window.comparison().setReference(std::move(reference));
    }
    if (parser.isSet("view")) {
        window.showView(parser.value("view"));
    }
    for (const QString& graph : parser.values("graph")) {
        window.session().attachGraph(toPath(graph));
    }
    if (parser.isSet("select")) {
        window.selectWhenLoaded(parser.value("select").toStdString());
    }
    window.show();
    return QApplication::exec();
}

} // namespace
} // namespace dumpscope::ui

int main(int argc, char** argv) {
    return dumpscope::ui::run(argc, argv);
}
