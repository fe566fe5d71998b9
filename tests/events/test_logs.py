def test_full_width_digits_are_readings(site):
    rows = "time,pressure\n2024-01-01 10:00,１２．５\n2024-01-01 11:00,13\n"
    assert site.add("readings", "readings.csv", rows)["read"] == 2
