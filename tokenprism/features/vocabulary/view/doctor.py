"""What the doctor found."""

from tokenprism.features.vocabulary.doctor.diagnosis import Diagnosis
from tokenprism.view.render import render, stylesheet


def diagnosis_view(diagnosis: Diagnosis) -> str:
    findings = render(
        "dataset/findings.html", findings=diagnosis.findings, examples={}, picked="", live=False
    )
    return render("vocabulary/doctor.html", diagnosis=diagnosis) + findings


def standalone(diagnosis: Diagnosis) -> str:
    """The view with its own styles, as a notebook needs it."""
    view = diagnosis_view(diagnosis)
    return render("tokens/standalone.html", css=stylesheet(), counts="", view=view, shown=0, total=0)
