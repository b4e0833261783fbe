"""Hours and marks, worked out from check-ins and schedules."""
