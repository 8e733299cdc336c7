import numpy as np
import pytest

from editor.sprite.packing import pack


@pytest.mark.parametrize("power_of_two", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_rectangles_keep_their_distance_inside_the_page(seed, power_of_two):
    rng = np.random.default_rng(seed)
    sizes = [tuple(size) for size in rng.integers(1, 40, (rng.integers(1, 150), 2)).tolist()]
    packing = pack(sizes, 600, 2, power_of_two)
    width, height = packing.size
    used = np.zeros((height + 2, width + 2), int)
    for (x, y), (w, h) in zip(packing.places, sizes, strict=True):
        assert min(x, y) >= 0 and x + w <= width and y + h <= height
        used[y : y + h + 2, x : x + w + 2] += 1
    assert used.max() == 1 and max(packing.size) <= 600
    if power_of_two:
        assert width.bit_count() == height.bit_count() == 1
    elif len(sizes) > 50:
        assert used.mean() > 0.8


def test_an_exact_fit_is_found_and_one_more_is_refused():
    assert pack([(31, 31)] * 4, 64, 2, True).size == (64, 64)
    assert pack([(31, 31)] * 5, 64, 2, True) is None
    assert pack([(65, 1)], 64, 2, False) is None
    assert pack([(70, 1)], 100, 2, True) is None


def test_frames_of_like_heights_keep_a_tight_page():
    rng = np.random.default_rng(1)
    sizes = [
        *zip(rng.integers(100, 150, 30).tolist(), rng.integers(226, 229, 30).tolist(), strict=True)
    ]
    assert pack(sizes, 2048, 2, True).size == (1024, 1024)
