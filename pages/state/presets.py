"""Settings that show one idea in one click."""

from softmax_core.runs.settings import Settings

PRESETS = {
    "Default": Settings(),
    "Best fit": Settings(solver="auto"),
    "Plain gradient descent": Settings(solver="gd", iterations=200),
    "Classic recipe": Settings(
        lam=0.0, parameterization="reference", solver="cg", validation_size=0
    ),
    "Weight decay (UFLDL)": Settings(intercept=False, validation_size=0),
    "Overfitting": Settings(lam=1e-8, training_size=5000),
}
