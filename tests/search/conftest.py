from tests.screen.conftest import real_encoder, with_encoder

__all__ = ["real_encoder", "with_encoder"]
