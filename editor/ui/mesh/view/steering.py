"""The camera, and its glides."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation, Signal

from editor.scene.camera import Camera
from editor.scene.geometry import Bounds
from editor.scene.occlusion import clear_view
from editor.ui.mesh.stage import Stage
from editor.ui.shell.worker import Worker

_GLIDE_MS = 400
_FIRST_YAW, _FIRST_PITCH = 20, 15


class Steering(QObject):
    moved = Signal()
    said = Signal(str)

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.camera = self._start = self._goal = Camera()
        self._stage = stage
        self._planner = Worker(self, drop_stale=True)
        self._glide = QVariantAnimation(self)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setDuration(_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self._advance)

    @property
    def busy(self) -> bool:
        return self._planner.busy or self._glide.state() == QVariantAnimation.State.Running

    def jump(self, camera: Camera) -> None:
        """The user's hand wins over a glide."""
        self.stop()
        self.camera = camera
        self.moved.emit()

    def stop(self) -> None:
        self._planner.cancel()
        self._glide.stop()

    def begin(self, bounds: Bounds, aspect: float) -> None:
        """The first view of a new scene."""
        camera = Camera(yaw=_FIRST_YAW, pitch=_FIRST_PITCH, ortho=self.camera.ortho)
        self.jump(camera.framed(bounds, aspect))

    def set_ortho(self, ortho: bool) -> None:
        self.jump(replace(self.camera, ortho=ortho))

    def frame_selection(self, aspect: float) -> None:
        scene, camera = self._stage.scene, self.camera
        if any(each.visible_parts for each in scene.objects):
            self._planner.submit(
                lambda: camera.framed(scene.selection_bounds(), aspect, scene.bounds()),
                self._glide_to,
            )

    def clear_view(self, quietly: bool = False) -> None:
        if self._stage.selection:
            plan = partial(clear_view, self._stage.scene, self.camera, self._stage.current)
            self._planner.submit(plan, self._glide_to if quietly else self._glide_or_explain)
        elif not quietly:
            self.said.emit("Select an object first")

    def _glide_or_explain(self, goal: Camera) -> None:
        if goal == self.camera:
            self.said.emit("Nothing hides the selected object")
        self._glide_to(goal)

    def _glide_to(self, goal: Camera) -> None:
        if goal != self.camera:
            self._glide.stop()
            self._start, self._goal = self.camera, goal
            self._glide.start()

    def _advance(self, share: float) -> None:
        if self._glide.state() == QVariantAnimation.State.Running:
            self.camera = self._start.towards(self._goal, share)
            self.moved.emit()
