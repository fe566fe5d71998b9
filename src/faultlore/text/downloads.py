"""Finds an encoder's files: in a folder, in Hugging Face's cache, or by downloading them."""

from pathlib import Path

from faultlore.errors import InputError

__all__ = ["encoder_file"]

_FILES = ("config.json", "model.safetensors", "tokenizer.json")
_SECONDS_TO_ANSWER = 10


def encoder_file(base: str, name: str) -> Path:
    """One file of the encoder that has this Hugging Face name, or is in this folder."""
    if (Path(base) / name).is_file():
        return Path(base) / name
    import huggingface_hub as hub
    from huggingface_hub.constants import HF_HOME

    if Path(base).is_dir() or Path(base).is_absolute():
        raise InputError(f"there is no {name}; an encoder's folder holds {', '.join(_FILES)}", base)
    by_hand = Path(HF_HOME, "encoders", base)
    if all((by_hand / file).is_file() for file in _FILES):
        return by_hand / name
    try:
        if isinstance(kept := hub.try_to_load_from_cache(base, name), str):
            return Path(kept)
        # A download tries again for half a minute or more; this asks once.
        hub.get_hf_file_metadata(hub.hf_hub_url(base, name), timeout=_SECONDS_TO_ANSWER)
        return Path(hub.hf_hub_download(base, name))
    except Exception as error:  # each version of the client raises those of another HTTP library
        why = str(error).partition("\n")[0][:120] or type(error).__name__
        raise InputError(
            f"the encoder {base} is not on this machine, and cannot be downloaded ({why}).\n"
            f"Where there is a network, get {', '.join(_FILES)} from\n"
            f"  https://huggingface.co/{base}/tree/main\n"
            "or with\n"
            f"  hf download {base} {' '.join(_FILES)} --local-dir encoder\n"
            "and put the three files in the folder\n"
            f"  {by_hand}"
        ) from error
