"""The cactus plot: how many puzzles each solver finishes within a given time each."""

from pathlib import Path

from .runs import Run

_STYLES = {"dlx": ("#0072b2", "-"), "CP-SAT": ("#d55e00", "--"), "CaDiCaL": ("#009e73", ":")}


def draw_cactus(results: dict[str, dict[str, list[Run]]], path: Path) -> None:
    """One panel a kind."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    columns = min(len(results), 4)
    rows = -(-len(results) // columns)
    figure = Figure(figsize=(1 + 3 * columns, 0.8 + 2.4 * rows), layout="constrained")
    panels = list(figure.subplots(rows, columns, sharey=True, squeeze=False).flat)
    lines = {}
    for panel, (kind, runs) in zip(panels, results.items()):
        for solver, each in runs.items():
            times = sorted(1000 * run.cpu for run in each if not run.failure)
            colour, dashes = _STYLES.get(solver, (f"C{4 + list(runs).index(solver)}", "-."))
            (lines[solver],) = panel.semilogy(range(1, len(times) + 1), times, dashes, color=colour)
        panel.set_title(kind)
        panel.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        panel.yaxis.set_major_formatter("{x:g}")
        panel.grid(alpha=0.25)
        panel.spines[["top", "right"]].set_visible(False)
    for panel in panels[len(results) :]:
        panel.remove()
    figure.supxlabel("puzzles finished, quickest first", fontsize="medium")
    figure.supylabel("CPU milliseconds a puzzle", fontsize="medium")
    figure.legend(lines.values(), lines, loc="outside upper center", ncols=len(lines), frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "dlx"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
