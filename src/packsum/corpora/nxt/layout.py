"""Where each corpus keeps each layer of annotation."""

from collections.abc import Mapping
from dataclasses import dataclass

CHANNEL_LAYERS = ("words", "segs")
"""Layers with a file for every speaker, even one who has no dialogue acts."""


@dataclass(frozen=True)
class Layout:
    """A layer's files are `MEETING.LAYER.xml`, or one a speaker: `MEETING.SPEAKER.LAYER.xml`."""

    corpus: str
    acts: str
    """The name of the layer of dialogue acts."""
    folders: Mapping[str, str]
    """The folder of each layer. Its subfolders hold single annotators' work, and are not read."""

    def member(self, file_name: str) -> str | None:
        """The end of a file's path, if its name is that of a layer's file."""
        *names, layer = file_name.removesuffix(".xml").split(".")
        by_speaker = layer in (self.acts, *CHANNEL_LAYERS)
        if file_name.endswith(".xml") and layer in self.folders and len(names) == 1 + by_speaker:
            return f"{self.folders[layer]}/{file_name}"
        return None


ICSI = Layout(
    "icsi",
    acts="dialogue-acts",
    folders={
        "dialogue-acts": "DialogueActs",
        "words": "Words",
        "segs": "Segments",
        "topic": "Contributions/TopicSegmentation",
        "abssumm": "Contributions/Summarization/abstractive",
        "extsumm": "Contributions/Summarization/extractive",
        "summlink": "Contributions/Summarization/extractive",
    },
)
AMI = Layout(
    "ami",
    acts="dialog-act",
    folders={
        "dialog-act": "dialogueActs",
        "words": "words",
        "topic": "topics",
        "abssumm": "abstractive",
        "extsumm": "extractive",
        "summlink": "extractive",
    },
)
LAYOUTS = (ICSI, AMI)
