"""Ways out for a model: a picture, a sheet, a turntable, the sprite tab."""
