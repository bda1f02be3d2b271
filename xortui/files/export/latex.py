"""A page as a LaTeX document in plain ASCII, which needs only the amsmath package."""

import re
import unicodedata
from itertools import groupby

from xortui.explain.equation import Explained
from xortui.explain.spelling import in_ascii
from xortui.files.export.page import Page, one_line

_WIDTH = 44  # characters on a line, after which a sum goes on to the next
_SIGNS = {
    "×": r"\times", "·": r"\cdot", "−": "-", "≈": r"\approx", "½": r"\tfrac{1}{2}", "→": r"\to",
    "σ": r"\sigma", "δ": r"\delta", "Δ": r"\Delta", "η": r"\eta", "μ": r"\mu", "Σ": r"\Sigma",
    "∂": r"\partial", "ŷ": r"\hat{y}", "⊕": r"\oplus", "¬": r"\neg", "∧": r"\wedge", "∨": r"\vee",
}  # fmt: skip
_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"{`}",
}  # fmt: skip
_RAISED, _LOWERED = "[⁰¹²³⁴-⁹]", "[₀-₉]"
_NUMBER = r"[0-9.]+(?:e-?[0-9]+)?"
_PIECE = re.compile(
    rf"e\^(?P<power>-?{_NUMBER}|−\S+)|(?P<digits>[0-9.]+)e(?P<tens>-?[0-9]+)"
    rf"|(?P<base>[A-Za-z]+|[ŷδ)]|(?={_RAISED}|{_LOWERED}))"
    rf"(?P<raised>{_RAISED}*)(?P<lowered>{_LOWERED}+|(?<=[A-Za-zŷ])[0-9]+|)|."
)
_IS_MATHS = re.compile(rf"[{''.join(_SIGNS)}]|{_RAISED}|{_LOWERED}")
_IN_FORMULA = re.compile(rf"{_IS_MATHS.pattern}|^=$|^y\W*$")


def latex(page: Page) -> str:
    blocks = [
        "\\documentclass{article}\n\\usepackage{amsmath}\n\\allowdisplaybreaks\n"
        "\\setlength{\\parindent}{0pt}\n\\setlength{\\parskip}{1ex}\n\\raggedright",
        r"\begin{document}",
        rf"\section*{{{_prose(page.title)}}}",
        *map(_prose, page.paragraphs),
    ]
    for name, subjects in page.sections.items():
        blocks.append(rf"\subsection*{{{name}}}")
        for title, steps in subjects:
            blocks.append(rf"\subsubsection*{{{_prose(title)}}}")
            blocks += [f"{_prose(step.sentence)}\n{_aligned(step)}" for step in steps]
    return "\n\n".join([*blocks, "\\end{document}\n"])


def _aligned(step: Explained) -> str:
    sides = {
        f"{_maths(step.symbol)} &{step.assign}": step.symbols,
        "&=": step.numbers,
        f"&{_maths(step.relation)}": step.result,
    }
    lines = [f"  {left} {_broken(right)}" for left, right in sides.items()]
    return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}"


def _broken(formula: str) -> str:
    lines = [""]
    for term in re.split(r"(?= [+−] (?![^()]*\)(?!$)))", formula):
        if lines[-1] and len(lines[-1] + term) > _WIDTH:
            lines.append("")
        lines[-1] += term
    return " \\\\\n  &\\quad ".join(map(_maths, lines))


def _maths(text: str) -> str:
    # TeX ignores spaces in a formula, so keep those between words.
    words = re.split(r"(?<=[a-z]) (?=[A-Za-zŷΔ])", one_line(text))
    return r"\ ".join(" ".join(_PIECE.sub(_piece, word).split()) for word in words)


def _piece(found: re.Match[str]) -> str:
    if found["power"]:
        return f"e^{{{_maths(found['power'])}}}"
    if found["tens"]:
        return rf"{found['digits']}{{\times}}10^{{{found['tens']}}}"
    if (base := found["base"]) is not None:
        base = rf"\mathrm{{{base}}}" if len(base) > 1 else _SIGNS.get(base, base or "{}")
        marks = {"^": found["raised"], "_": found["lowered"]}
        plain = {mark: unicodedata.normalize("NFKC", text) for mark, text in marks.items() if text}
        return base + "".join(f"{mark}{{{text}}}" for mark, text in plain.items())
    if (sign := found[0]) in _SIGNS:
        return f"{_SIGNS[sign]} "
    return sign if sign in "0123456789.,+-=/( " else rf"\text{{{_escaped(sign)}}}"


def _escaped(text: str) -> str:
    return "".join(_ESCAPES.get(sign, sign) for sign in in_ascii(text))


def _prose(text: str) -> str:
    def written(words: list[str]) -> str:
        run = " ".join(words)
        formula = run.rstrip(".,:;")
        return (
            f"${_maths(formula)}${run[len(formula) :]}" if _IS_MATHS.search(run) else _escaped(run)
        )

    runs = groupby(one_line(text).split(" "), lambda word: bool(_IN_FORMULA.search(word)))
    return " ".join(written(list(words)) for _, words in runs)
