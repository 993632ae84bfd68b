"""gridlab list"""

from gridlab.cli.options import JsonFlag
from gridlab.cli.output import print_json
from gridlab.files.worlds import built_in_names, built_in_title, read_built_in
from gridlab.methods.catalogue import CATALOGUE, KIND_TITLES
from gridlab.world.grid import World


def list_everything(as_json: JsonFlag = False) -> None:
    """List the built-in worlds, examples, lessons and algorithms."""
    folders = {
        "worlds": "Worlds",
        "mdps": "Other MDPs",
        "examples": "Examples",
        "lessons": "Lessons",
    }
    if as_json:
        names = {folder: built_in_names(folder) for folder in folders}
        names["worlds"] = [*names["worlds"], *names.pop("mdps")]
        print_json({**names, "algorithms": list(CATALOGUE)})
        return
    sections = {
        title: {name: _describe(name, folder) for name in built_in_names(folder)}
        for folder, title in folders.items()
    }
    for kind, title in KIND_TITLES.items():
        sections[title] = {it.name: it.summary for it in CATALOGUE.values() if it.kind == kind}
    width = max(len(name) for section in sections.values() for name in section)
    print(
        "\n\n".join(
            "\n".join([title, *(f"  {name:{width}}  {text}" for name, text in section.items())])
            for title, section in sections.items()
        )
    )


def _describe(name: str, folder: str) -> str:
    if folder == "mdps":  # a large one takes a second to build
        return built_in_title(name, folder)
    contents = read_built_in(name, folder)
    world = contents.world
    title = contents.lesson.title if contents.lesson else world.name
    size = f"{world.height}x{world.width}" if isinstance(world, World) else f"{world.size} states"
    return f"{title} ({size})"
