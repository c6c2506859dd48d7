"""Whether Weka can run here, found out without starting Java."""

from importlib.util import find_spec


def weka_problem() -> str | None:
    """What to install for J48, JRip and PART, or None if nothing is missing."""
    java = (
        "a Java runtime, version 11 or later (`apt install default-jre-headless` or "
        "`conda install openjdk`); set JAVA_HOME if it is in an unusual place"
    )
    if not (find_spec("weka") and find_spec("jpype")):
        return (
            "Weka is not installed. Run `pip install '.[weka]'` in fslib's folder, or "
            f"`pip install python-weka-wrapper3`. It also needs {java}."
        )
    import jpype

    try:
        jpype.getDefaultJVMPath()
    except (jpype.JVMNotFoundException, jpype.JVMNotSupportedException):
        return f"Weka found no Java. Install {java}."
    return None
