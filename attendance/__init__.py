"""Check-ins, and the hours and absences that follow from them."""
