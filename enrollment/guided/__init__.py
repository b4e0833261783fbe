"""The pages with which a person enrolls, by link or at the operator's computer."""
