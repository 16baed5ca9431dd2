"""Writes a program's manual page, and its completion for bash and zsh, from what its --help prints.

Usage: describe.py PREFIX [EMULATOR...] PROGRAM
"""

import gzip
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

PROGRAMS = ("dumpscope", "dumpscope-cli")
LISTS = ("Options:", "Positionals:", "Arguments:", "Subcommands:")
# Where CLI11 begins a description. Only there can a single space be all that separates it from the name.
CLI11_COLUMN = 30
# The names of values that are completed as files.
FILE_VALUE = re.compile(r"TEXT|PATH|DIR|FILE.*")


@dataclass
class Option:
    names: list[str]
    value: str
    text: str
    choices: list[str]
    remarks: list[str]


@dataclass
class Command:
    words: list[str]
    summary: str = ""
    usage: str = ""
    arguments: list[tuple[str, str]] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    children: list["Command"] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def walk(self) -> Iterator["Command"]:
        yield self
        for child in self.children:
            yield from child.walk()


def output_of(command: list[str]) -> str:
    """What the command prints in English, whatever the user's settings."""
    with tempfile.TemporaryDirectory() as home:
        environment = {"PATH": os.environ["PATH"], "HOME": home, "XDG_RUNTIME_DIR": home, "LC_ALL": "C.UTF-8"}
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", env=environment).stdout


def entries_of(lines: list[str]) -> Iterator[tuple[str, str]]:
    """The names and descriptions in a list of two columns."""
    for entry in re.split(r"\n(?=  \S)", "\n".join(lines)):
        name, *rest = re.split(r"\s{2,}", entry.strip(), maxsplit=1)
        if not rest:
            name, rest = entry[:CLI11_COLUMN].strip(), [entry[CLI11_COLUMN:]]
        yield name, " ".join(rest[0].split())


def parse_option(spec: str, text: str) -> Option:
    found = re.fullmatch(r"(-[\w-]+(?:, ?-[\w-]+)*)(?: (?!Needs:|Excludes:|REQUIRED)(\S+))?(.*)", spec)
    if not found or not text:
        raise ValueError(f"cannot read the option '{spec}'")
    names, value, rest = re.split(", ?", found[1]), (found[2] or "").strip("<>"), found[3]
    remarks = ["Required."] if "REQUIRED" in rest else []
    if default := re.fullmatch(r"([A-Z]+)=(\S+)", value):
        value = default[1]
        remarks.append(f"The default is {default[2]}.")
    if "..." in rest:
        remarks.append("May be repeated.")
    for relation, others in re.findall(r"(Needs|Excludes):((?: -\S+)+)", rest):
        remarks.append(f"{relation} {' and '.join(others.split())}.")
    choices: list[str] = []
    if members := re.fullmatch(r"\w+:\{(.*)\}", value):
        choices = members[1].split(",")
        value = "|".join(choices)
    elif listed := re.search(r"(?:^|^With |: )((?:[\w-]+, )*[\w-]+ or [\w-]+)(?:[.,;]|$)", text):
        choices = re.split(", | or ", listed[1]) if value and not FILE_VALUE.fullmatch(value) else []
    return Option(names, value, text, choices, remarks)


def read_command(program: list[str], words: list[str]) -> Command:
    command = Command(words)
    prose = []
    for block in output_of([*program, *words[1:], "--help"]).strip().split("\n\n"):
        head, *lines = block.strip("\n").splitlines() or [""]
        if head not in LISTS:
            prose.append(block)
        elif head == "Options:":
            command.options = [parse_option(*entry) for entry in entries_of(lines)]
        elif head == "Subcommands:":
            command.children = [read_command(program, [*words, name]) for name, _ in entries_of(lines)]
        else:
            command.arguments = [(name.split()[0], text) for name, text in entries_of(lines)]
    for block in prose:
        if usage := re.search(rf"^Usage: .*?{re.escape(' '.join(words))} (.*)\n?", block, re.MULTILINE):
            command.usage = re.sub(r"(\w+)\(2x\)", r"\1 \1", usage[1])
            block = block.replace(usage[0], "")
        text, *examples = re.split(r"^Examples?:", block, maxsplit=1, flags=re.MULTILINE)
        command.examples += [line.strip() for line in "".join(examples).splitlines() if line.strip()]
        command.notes += [" ".join(text.split())] if text.strip() else []
    if not (command.usage and command.options and command.notes):
        raise ValueError(f"cannot read the help of '{' '.join(words)}'")
    command.summary = command.notes.pop(0)
    return command


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def sentence(text: str) -> str:
    return text if text.endswith(".") else text + "."


def manual_entries(command: Command) -> Iterator[str]:
    for name, text in command.arguments:
        yield f".TP\n\\fI{roff(name)}\\fR\n{roff(sentence(text))}"
    for option in command.options:
        if len(command.words) == 1 or "--help" not in option.names:
            names = ", ".join(f"\\fB{roff(name)}\\fR" for name in option.names)
            value = f" \\fI{roff(option.value)}\\fR" if option.value else ""
            yield f".TP\n{names}{value}\n{roff(' '.join([sentence(option.text), *option.remarks]))}"


def manual_examples(command: Command) -> list[str]:
    return [".PP", ".EX", *map(roff, command.examples), ".EE"] if command.examples else []


def manual(root: Command, version: str) -> str:
    name = root.words[0]
    commands = [command for command in root.walk() if not command.children]
    lines = [f'.TH {name.upper()} 1 "" "Dumpscope {version}" "User Commands"', ".nh", ".ad l"]
    lines += [".SH NAME", f"{name} \\- {roff(root.summary[0].lower() + root.summary[1:].rstrip('.'))}"]
    lines += [".SH SYNOPSIS", ".nf", *(f"\\fB{roff(' '.join(c.words))}\\fR {roff(c.usage)}" for c in commands), ".fi"]
    lines += [".SH DESCRIPTION", roff(root.summary), *(f".PP\n{roff(note)}" for note in root.notes)]
    lines += [".SH OPTIONS", *manual_entries(root)]
    lines += [".SH EXAMPLES", *manual_examples(root)[1:]] if root.examples else []
    if root.children:
        lines.append(".SH COMMANDS")
        for command in commands:
            lines += [f".SS {' '.join(command.words[1:])}", roff(sentence(command.summary))]
            lines += [f".PP\n{roff(note)}" for note in command.notes if note not in root.notes]
            lines += [*manual_examples(command), *manual_entries(command)]
    lines += [".SH FILES", ".TP", ".I $XDG_CACHE_HOME/dumpscope"]
    lines += ["The indexes of the dumps that were read, by default in \\fI\\(ti/.cache\\fR. They can be deleted."]
    lines += [".SH SEE ALSO", *(f".BR {other} (1)" for other in PROGRAMS if other != name)]
    lines += [".PP", "The full manual is installed in \\fIshare/doc/dumpscope\\fR."]
    return "\n".join(lines) + "\n"


def function_name(words: list[str]) -> str:
    return "_" + "_".join(words).replace("-", "_")


def bash_case(command: Command) -> str:
    lines = [f"    {shlex.quote(' '.join(command.words))})"]
    words = [name for option in command.options for name in option.names]
    lines.append(f"        options={shlex.quote(' '.join(words))}")
    if command.children:
        lines.append(f"        words={shlex.quote(' '.join(child.words[-1] for child in command.children))} files=")
    lines.append("        case $previous in")
    for option in command.options:
        if option.value:
            files = "yes" if FILE_VALUE.fullmatch(option.value) else ""
            choices = shlex.quote(" ".join(option.choices))
            lines.append(f"        {' | '.join(option.names)}) options='' words={choices} files={files} ;;")
    return "\n".join([*lines, "        esac", "        ;;"])


def bash_completion(root: Command) -> str:
    name = root.words[0]
    known = "|".join(" ".join(command.words) for command in root.walk())
    cases = "\n".join(map(bash_case, root.walk()))
    return f"""# Completion for {name}, generated from its --help.
{function_name(root.words)}() {{
    local current=$2 previous=$3 command={name} known={shlex.quote(f"|{known}|")} options='' words='' files=yes word
    # bash makes three words of --name=value.
    [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
        [[ $known != *"|$command $word|"* ]] || command+=" $word"
    done
    case $command in
{cases}
    esac
    [[ $current != -* ]] || words=$options files=
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    [[ -z $files ]] || compopt -o default
}}
complete -F {function_name(root.words)} {name}
"""


def zsh_escaped(text: str) -> str:
    return re.sub(r"([][:\\])", r"\\\1", text)


def zsh_function(command: Command) -> str:
    specs = []
    for option in command.options:
        action = f"({' '.join(option.choices)})" if option.choices else " "
        action = "_files" if FILE_VALUE.fullmatch(option.value) else action
        value = f":{zsh_escaped(option.value)}:{action}" if option.value else ""
        for name in option.names:
            joiner = ("=" if name.startswith("--") else "+") if option.value else ""
            specs.append(f"*{name}{joiner}[{zsh_escaped(option.text)}]{value}")
    specs += ["1: :->name", "*:: :->rest"] if command.children else ["*:path:_files"]
    lines = [f"{function_name(command.words)}() {{", "    local context state state_descr line"]
    lines.append("    local -A opt_args")
    lines.append(" \\\n        ".join(["    _arguments", *map(shlex.quote, specs)]) + " && return")
    if command.children:
        names = " ".join(shlex.quote(f"{child.words[-1]}:{child.summary}") for child in command.children)
        lines += [f"    local -a names=({names})", "    case $state:$line[1] in"]
        lines.append("    name:*) _describe command names ;;")
        lines += [f"    rest:{child.words[-1]}) {function_name(child.words)} ;;" for child in command.children]
        lines.append("    esac")
    return "\n".join([*lines, "}"])


def zsh_completion(root: Command) -> str:
    functions = "\n\n".join(map(zsh_function, root.walk()))
    head = f"#compdef {root.words[0]}\n# Generated from its --help."
    return f'{head}\n\n{functions}\n\n{function_name(root.words)} "$@"\n'


def main(prefix: Path, program: list[str]) -> None:
    name = Path(program[-1]).name
    root = read_command(program, [name])
    version = output_of([*program, "--version"]).split()[-1]
    files = {
        f"man/man1/{name}.1.gz": gzip.compress(manual(root, version).encode(), mtime=0),
        f"bash-completion/completions/{name}": bash_completion(root).encode(),
        f"zsh/vendor-completions/_{name}": zsh_completion(root).encode(),
    }
    for relative, content in files.items():
        path = prefix / "share" / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    os.umask(0o022)
    main(Path(sys.argv[1]), sys.argv[2:])
