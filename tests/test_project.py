import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import numpy as np
import pytest

from benchmarks.photo_like import photograph
from softmax_core.data.built_in import built_in
from tests.drawings import DRAWINGS

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


LAYERS = [
    ("arrays", "assets", "checks", "files"),
    *((name,) for name in ("maths", "solvers", "digits", "data", "pictures", "models", "runs")),
    ("lessons", "ladder", "homework", "shipping", "command"),
    ("__init__",),
]


def imports(path):
    """Every module that a file names, inside its functions too."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def modules(package):
    paths = (ROOT / package).rglob("*.py")
    return {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in paths}


def test_the_cores_folders_import_only_from_earlier_ones():
    rank = {name: place for place, names in enumerate(LAYERS) for name in names}
    for module, path in modules("softmax_core").items():
        own = module.split(".")[1]
        for name in imports(path):
            package, folder, *_ = [*name.split("."), None]
            assert package not in ("streamlit", "pages"), module
            if package == "softmax_core" and folder != own:
                is_base = rank.get(folder) == 0
                assert is_base or rank.get(folder, len(LAYERS)) < rank[own], (module, name)


def test_no_modules_import_each_other():
    known = modules("softmax_core") | modules("pages")
    graph = {module: set(imports(path)) & known.keys() for module, path in known.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(known)


def test_a_visitors_state_needs_no_streamlit():
    for module, path in modules("pages/state").items():
        assert not any(name.startswith("streamlit") for name in imports(path)), module


@pytest.mark.parametrize(
    "doc", [doc for doc in DOCS if "```python" in doc.read_text("utf-8")], ids=lambda doc: doc.name
)
def test_the_docs_examples_run_and_print_what_they_say(doc, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("seven.jpg").write_bytes(photograph(DRAWINGS[7], np.random.default_rng(0)).getvalue())
    iris = built_in("iris")
    iris.inputs.assign(species=np.array(iris.class_names)[iris.labels]).to_csv(
        "flowers.csv", index=False
    )
    code = "\n".join(re.findall(r"```python\n(.*?)```", doc.read_text("utf-8"), re.DOTALL))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(
        r"^print\(.*  # (.*)$", code, re.MULTILINE
    )


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_the_docs_links_lead_somewhere(doc):
    targets = re.findall(r"\]\((?!http)([^)#]+)", doc.read_text("utf-8"))
    assert [target for target in targets if not (doc.parent / target).exists()] == []
