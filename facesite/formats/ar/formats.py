SHORT_DATE_FORMAT = "d/m/Y"
SHORT_DATETIME_FORMAT = "d/m/Y H:i"  # Django has none, and would put the month first
DECIMAL_SEPARATOR = "."
