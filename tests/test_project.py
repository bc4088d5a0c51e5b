import ast
import re
from pathlib import Path

import numpy as np
import pytest

from benchmarks.photo_like import photograph
from softmax_core.data.built_in import built_in
from tests.drawings import DRAWINGS

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_core_never_imports_streamlit_or_pages():
    for path in ROOT.glob("softmax_core/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", ""), *(alias.name for alias in node.names)]
                assert not any(re.match("streamlit|pages", name or "") for name in names), path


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
