from dlx_core._engines.engine import Engine
from dlx_core._engines.settings import Settings
from dlx_core._model import Model

class Restart(Engine):
    def __init__(self, model: Model, seed: int, settings: Settings) -> None: ...
