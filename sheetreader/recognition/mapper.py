"""Makes the map of a page with the network that `training/train_map.py` trains."""

import cv2
import numpy as np

from sheetreader.recognition.networks import Model
from sheetreader.vision.page_map import PageMap, Plane, network_input
from sheetreader.vision.view import MappedView, View
from sheetreader.vision.warp import Floats, Image, corners, shrunk

USUAL_SIDE, LONGEST_SIDE = 1600, 2800  # pixels along the longer side of the picture that the network sees
MOST_ENLARGEMENT = 2.5
AMPLE_ROW = 36  # pixels of the view
LEAST_MAPPED_ROW, FINE_MAPPED_ROW = 28, 40  # pixels of the map; under the first, it is made again for the second
GRAIN = 32  # pixels; the network takes whole multiples of this
BAND = 500_000  # pixels in one call, which bounds the memory
OVERLAP = 64  # rows that are seen beyond a band on either side


class Mapper(Model):
    def map(self, gray: Image, side: int = USUAL_SIDE, gain: float = 1.0) -> PageMap:
        scale = min(side / max(gray.shape), MOST_ENLARGEMENT)
        small = (
            shrunk(gray, scale)
            if scale < 1
            else cv2.resize(gray, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        )
        rows, columns = small.shape
        padded = cv2.copyMakeBorder(small, 0, -rows % GRAIN, 0, -columns % GRAIN, cv2.BORDER_REFLECT)
        planes, band = np.empty((4, rows, columns), np.uint8), max(BAND // columns // GRAIN, 1) * GRAIN
        for top in range(0, rows, band):
            start = max(top - OVERLAP, 0)
            seen = network_input(padded[start : top + band + OVERLAP], gain)
            found = self.session().run(None, {"picture": seen[None, None]})[0][0]
            planes[:, top : top + band] = found[:, top - start : min(top + band, rows) - start, :columns]
        return PageMap(*(Plane(plane, scale) for plane in planes))

    def mapped(self, view: View) -> MappedView:
        return MappedView(view.gray, view.size, view.closer, map=self.map(view.gray))

    def deepened(self, view: MappedView, gain: float) -> Plane:
        """What is written or printed if every mark is this many times as deep, in the size of the view's own map."""
        signs = view.map.signs
        found = self.map(view.gray, max(signs.pixels.shape), gain).signs
        return Plane(cv2.resize(found.pixels, signs.pixels.shape[::-1]), signs.scale)

    def from_above(self, view: MappedView, outline: Floats, size: tuple[int, int]) -> MappedView:
        """With a part of the page mapped again as if it were seen from above, in `size` pixels. From a low angle the
        far rows are too flat for the network."""
        flat = corners((0, 0, *size)).astype(np.float32)
        picture = cv2.warpPerspective(view.gray, cv2.getPerspectiveTransform(outline.astype(np.float32), flat), size)
        planes = []
        for old, new in zip(view.map.planes, self.map(picture, max(size)).planes, strict=True):
            back = cv2.getPerspectiveTransform(flat, (outline * old.scale).astype(np.float32))
            pixels = old.pixels.copy()
            cv2.warpPerspective(new.pixels, back, pixels.shape[::-1], pixels, borderMode=cv2.BORDER_TRANSPARENT)
            planes.append(Plane(pixels, old.scale))
        return MappedView(view.gray, view.size, map=PageMap(*planes))

    def closer(self, view: MappedView, row_pixels: float) -> MappedView:
        """A view for rows that are so high in this one: with more of the photo's pixels if they are low, and with a
        finer map if they are very low."""
        if row_pixels >= AMPLE_ROW:
            return view
        gray, mapped_row = view.closer() if view.closer else view.gray, row_pixels * view.map.rule.scale
        side = max(view.map.rule.pixels.shape)
        if mapped_row < LEAST_MAPPED_ROW and side < LONGEST_SIDE:
            page = self.map(gray, min(round(side * FINE_MAPPED_ROW / mapped_row), LONGEST_SIDE))
        else:
            page = view.map.of_enlarged_picture(len(gray) / len(view.gray))
        return MappedView(gray, view.size, map=page)
