"""A tile's silhouettes, and the distances from them that its parts share."""

import numpy as np

from editor.strokes.kernel.bits import Bits, Mask
from editor.strokes.kernel.distance import SEAM, Distances
from editor.strokes.kernel.silhouette import Alphas, Silhouette
from editor.strokes.parts import Kind, Part


def plugged(alphas: Alphas, holes: Mask) -> Alphas:
    return alphas | holes * np.uint8(255)


class Contours:
    def __init__(
        self, art: Silhouette, parts: tuple[Part, ...], holes: Mask | None, fill_holes: bool
    ) -> None:
        self.art = art
        self.stroked = art
        """The art, with any `holes` plugged."""
        if holes is not None:
            alphas = plugged(art.alphas, holes)
            self.stroked = Silhouette(alphas, art.stride, art.precision, art.colors)
        self._parts = parts
        self._fill_holes = fill_holes
        self._fields: dict[tuple[Silhouette, Kind], Distances] = {}
        self._seams: dict[Kind, Distances] = {}

    def home(self, part: Part) -> Silhouette:
        """The silhouette whose side the part stays on."""
        return self.art if self._fill_holes and not part.inside else self.stroked

    def band(self, part: Part, band: Bits, seam: bool) -> Distances:
        """For a thin part, whose `band` is searched by itself."""
        return Distances(
            self.stroked,
            *part.kind,
            far=part.depth + 0.5,
            near=max(0, part.width - 1.5),
            band=None if part.shift else band,
            seam=seam,
        )

    def field(self, part: Part, of: Silhouette) -> Distances:
        """For a thick part. Those of a kind share one, as deep as the deepest."""
        if (key := (of, part.kind)) not in self._fields:
            alike = [each for each in self._parts if each.is_thick and each.kind == part.kind]
            far = max(each.depth for each in alike) + 0.5
            colors = any(each.needs_colors for each in alike)
            self._fields[key] = Distances(of, *part.kind, far=far, dense=True, colors=colors)
        return self._fields[key]

    def seam(self, part: Part) -> Distances:
        """Just behind the art's own contour, which also runs around filled holes."""
        if part.kind not in self._seams:
            self._seams[part.kind] = Distances(self.art, *part.kind, far=SEAM)
        return self._seams[part.kind]
