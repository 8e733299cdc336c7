"""The numpy kernels. They see a tile as one flat run of pixels, `stride` to a row.

bits         Packed masks, and their dilation by a brush
silhouette   The solid pixels, and where the contour crosses between them
distance     Signed distances from those crossings: what the two modules below share
searching    ... for the few pixels of a thin band
spreading    ... for all pixels at once
seam         Depths just behind the contour, for a few pixels by themselves
contours     Picks the distances for each ring, and shares them
coverage     Which pixels a ring covers, how fully, and in what colour
blending     Colour arithmetic
surface      The tile of the result
compositing  Lays a coverage on a surface
"""
