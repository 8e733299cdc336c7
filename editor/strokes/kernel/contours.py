"""A tile's silhouettes, and the distances from them that its rings share."""

import numpy as np

from editor.strokes.kernel.bits import Bits, Mask, Places
from editor.strokes.kernel.distance import SEAM, Distances
from editor.strokes.kernel.seam import seam_depths
from editor.strokes.kernel.searching import SearchedDistances
from editor.strokes.kernel.silhouette import Alphas, Floats, Silhouette
from editor.strokes.kernel.spreading import distances_everywhere
from editor.strokes.resolve import ResolvedStyle
from editor.strokes.rings import Kind, Ring


def plugged(alphas: Alphas, holes: Mask) -> Alphas:
    return alphas | holes * np.uint8(255)


class Contours:
    def __init__(
        self, art: Silhouette, rings: tuple[Ring, ...], holes: Mask | None, style: ResolvedStyle
    ) -> None:
        self.art = art
        self.ramps = (style.palette or ()) if style.keeps_hue else ()
        """The colours from which `inherit` picks a shade, if it is to."""
        self.hides_seam = style.hides_seam
        self.stroked = art
        """The art, with any `holes` plugged."""
        if holes is not None:
            alphas = plugged(art.alphas, holes)
            self.stroked = Silhouette(alphas, art.stride, art.precision, art.colors)
        self._rings = rings
        self._fill_holes = style.holes == "fill"
        self._fields: dict[tuple[Silhouette, Kind], Distances] = {}
        self._seams: dict[tuple[Silhouette, bool], tuple[Places, Floats]] = {}

    def home(self, ring: Ring) -> Silhouette:
        """The silhouette whose side the ring stays on."""
        return self.art if self._fill_holes and not ring.inside else self.stroked

    def band(self, ring: Ring, band: Bits, seam: bool) -> Distances:
        """For a thin ring, whose `band` is searched by itself."""
        return SearchedDistances(
            self.stroked,
            ring.inside,
            ring.smooth,
            far=ring.depth + 0.5,
            near=max(0, ring.width - 1.5),
            band=None if ring.shift else band,
            seam=seam,
        )

    def field(self, of: Silhouette, kind: Kind) -> Distances:
        """For thick rings. Those of a kind share one, as deep as the deepest."""
        if (key := (of, kind)) not in self._fields:
            depths = [r.depth + 0.5 for r in self._rings if r.is_thick and r.kind == kind]
            colors = [r.color_reach for r in self._rings if r.needs_colors and r.color_kind == kind]
            self._fields[key] = distances_everywhere(
                of, *kind, max(depths + colors, default=SEAM), bool(colors)
            )
        return self._fields[key]

    def seam(self, ring: Ring, places: Places, known: Distances | None) -> Floats:
        """How far these pixels lie behind the contour of the ring's home, from 1 to `SEAM`."""
        home = self.home(ring)
        if known and home is self.stroked:
            return known.at(places, behind=True)
        if ring.brush == "round":
            return self._round_seam(home, ring.inside, places)
        return self.field(home, ring.kind).at(places, behind=True)

    def _round_seam(self, home: Silhouette, inside: bool, places: Places) -> Floats:
        """A later ring mostly asks about pixels that the first one did."""
        if (key := (home, inside)) not in self._seams:
            self._seams[key] = places, seam_depths(home, inside, places)
            return self._seams[key][1]
        asked, depths = self._seams[key]
        at = asked.searchsorted(places)
        found, new = depths.take(at, mode="clip"), asked.take(at, mode="clip") != places
        found[new] = seam_depths(home, inside, places[new])
        return found
