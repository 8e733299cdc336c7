"""Rings that are too wide, or too shaped, for `kernel` to paint straight from the contour.

Each is first drawn whole as a matte: one byte a pixel, (frames, rows, columns), filled in under the
art. One matte can be grown from another, which is how the steps combine.

shaping     The steps in order: grow, mitre, round off, soften, fill, blur
storage     Keeps the results, compressed if they are many
figure      What a matte is grown from
quadtree    Wide round brushes with a hard edge, which alone is measured
fades       Those with a gently soft one, at a cost that follows the area
chamfer     Wide brushes with straight sides
sides       Brushes that reach only some ways
passes      What those two do to a whole plane
brushes     Picks among the four kinds, and the kernel
tracing     The contour's crossings, in their order around it
corners     Where it turns sharply
miters      The wedges that `miter` adds there
colors      The nearest of the art's, to inherit
blur        The Gaussian
"""
