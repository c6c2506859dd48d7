import openpyxl

from tests.report.reading import plain


def test_a_study_ends_in_a_report_that_snakemake_can_bundle(study):
    results = study.folder / "results"
    own = results / "figures" / "toy" / "mine.pdf"
    own.parent.mkdir(parents=True)
    own.touch()
    study.config["methods"]["broad"] = {"method": "all"}
    study.config["signature"] = {"methods": ["f_test"], "sizes": [3], "folds": 3, "repeats": 1}
    study.run()

    text = plain((results / "report.html").read_text(encoding="utf-8"))
    scores = study.table("performance").query("method == 'f_test' and k == '5'")["balanced_accuracy"]
    assert "A reliable signature for toy." in text and f"f_test 5 {scores.mean():.3f}" in text
    assert "split 3 times into two thirds for training" in text and "broad (Every feature)" in text
    assert own.exists() and (results / "figures" / "toy" / "accuracy.pdf").exists()
    book = openpyxl.load_workbook(results / "tables.xlsx", read_only=True)
    assert {table.stem for table in (results / "tables").glob("*.tsv")} < set(book.sheetnames)
    assert {row[1] for row in book["signature toy"].values} == {"feature", "g0", "g1", "g2"}

    bundle = study.folder / "bundle.html"
    study.run("--report", str(bundle))
    bundled = bundle.read_text(encoding="utf-8")
    assert all(part in bundled for part in ("tables.xlsx", "accuracy.pdf", "Names are text cells"))
