"""msoinn memory VERB [--memory DIR]"""

import json
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from msoinn_ros.cli.memory_check import check
from msoinn_ros.cli.options import add_namespace, add_settings, path
from msoinn_ros.cli.steps_editor import ask_for_edit
from msoinn_ros.errors import MsoinnError
from msoinn_ros.memory.archive import write_archive
from msoinn_ros.memory.edits import Edit, Verb, find_entry
from msoinn_ros.memory.mailbox import edit_memory
from msoinn_ros.memory.store import default_folder, has_memory, load_memory
from msoinn_ros.report import listing
from msoinn_ros.report.files import check_output
from msoinn_ros.wording import counted, event_words, printable

_VERBS = {
    "list": ("list the entries", ()),
    "show": ("show all about an entry", ("ID",)),
    "rename": ("give an entry a name", ("ID", "NAME")),
    "delete": ("remove an entry", ("ID",)),
    "adopt": ("make an entry part of a taught sign", ("ID", "INTO")),
    "ignore": ("say that an entry means nothing", ("ID",)),
    "edit": ("open an entry's steps as YAML in $VISUAL or $EDITOR", ("ID",)),
    "history": ("list the changes that can be undone", ()),
    "undo": ("take back the last change", ()),
    "check": ("say which entries the arm cannot reach from which", ()),
    "export": ("write the memory to a file", ("FILE.zip",)),
    "import": ("add the entries of an export, and report conflicts", ("FILE.zip",)),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "An ID is an entry's number or its name. All verbs also work while nodes run."
    where = {"type": path, "metavar": "DIR", "help": "by default, the live robot's"}
    parser.add_argument("--memory", **where)  # type: ignore[arg-type]
    verbs = parser.add_subparsers(required=True, metavar="VERB", dest="verb")
    for name, (summary, words) in _VERBS.items():
        verb = verbs.add_parser(name, help=summary, description=summary)
        for place, word in zip(("first", "second"), words, strict=False):
            verb.add_argument(place, metavar=word)
        verb.add_argument("--memory", default=SUPPRESS, **where)  # type: ignore[arg-type]
        if name == "check":
            verb.add_argument("--urdf", type=path, metavar="FILE", help="by default, the robot's")
            add_settings(verb)
            add_namespace(verb)
        if name in ("list", "show"):
            verb.add_argument("--json", action="store_true", help="for programs")
    parser.set_defaults(first="", second="")


def run(arguments: Namespace) -> int:
    folder, verb = arguments.memory or default_folder(), arguments.verb
    if verb == "check":
        return check(load_memory(folder), arguments)
    if verb in tuple(Verb):
        lines = _change(folder, Verb(verb), arguments.first, arguments.second)
    else:
        lines = _read(folder, arguments)
    print(*map(printable, lines), sep="\n")
    return 0


def _read(folder: Path, arguments: Namespace) -> list[str]:
    memory = load_memory(folder)
    if arguments.verb == "history":
        return listing.history(memory)
    if arguments.verb == "export":
        check_output(file := path(arguments.first), ".zip")
        write_archive(memory, file)
        return [f"wrote {counted(len(memory.entries), 'entry', 'entries')} to {file}"]
    if arguments.verb == "show":
        entry = find_entry(memory, arguments.first)
        fields = listing.fields(memory, entry)
        return [json.dumps(fields)] if arguments.json else listing.details(memory, entry)
    if arguments.json:
        return [json.dumps(listing.all_fields(memory))]
    return listing.table(memory)


def _change(folder: Path, verb: Verb, first: str, second: str) -> list[str]:
    if verb is Verb.IMPORT:
        edit = Edit(verb, argument=str(path(first).absolute()))
    elif not has_memory(folder):
        raise MsoinnError(f"there is no memory in {folder}")
    elif verb is Verb.EDIT:
        memory = load_memory(folder)
        if not (typed := ask_for_edit(memory, find_entry(memory, first))):
            return ["nothing changed"]
        edit = typed
    else:
        edit = Edit(verb, first, second)
    return [event_words(event) for event in edit_memory(folder, edit)] or ["nothing changed"]
