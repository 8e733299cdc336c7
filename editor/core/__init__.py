"""What every layer may use.

- `errors`, `notices`: what can go wrong, and what else the user is told
- `kinds`, `params`: the kinds of value, and parameters declared once for widget, flag and key
- `color`, `srgb`, `pixels`: colours as hex text, their curve, and the one pixel format
- `limits`: the largest inputs
- `folders`: where Rimline's own files are
- `child`: work in another process
- `heap`: how memory is held
- `graphs`: connected components
"""
