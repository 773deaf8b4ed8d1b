"""Figures as printed in the papers. They are shown for comparison, and nothing is tuned to them."""

RIEDHAMMER = "Riedhammer et al. (2008)"

RIEDHAMMER_TABLE_2 = {
    # Their columns Rand, Base and MaxR. MaxR is a genetic algorithm's best for Eq. 4.
    "1": {"random": 0.04, "longest": 0.06, "eq4": 0.16},
    "2": {"random": 0.23, "longest": 0.34, "eq4": 0.46},
    "3": {"random": 0.28, "longest": 0.40, "eq4": 0.55},
    "4": {"random": 0.08, "longest": 0.41, "eq4": 0.50},
    "5": {"random": 0.18, "longest": 0.64, "eq4": 0.80},
}
