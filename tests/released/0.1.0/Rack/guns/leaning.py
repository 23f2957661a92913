from gunrack.guns import Gun, Settings


class Leaning(Gun):
    name = "leaning"

    class Settings(Settings):
        degrees: float = 1.0

    def aim(self, scene, aims):
        aims.angle[:] = scene.bearing + self.settings.degrees
