"""Presidio's analyzer, set up to find what Sealbook finds, in English and Chinese."""

from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import NerModelConfiguration, SpacyNlpEngine

MODELS = {"en": "en_core_web_lg", "zh": "zh_core_web_sm"}
THRESHOLD = 0.35

# Presidio leaves organisations and money out by default.
TYPES = {
    "PERSON": "PERSON",
    "ORG": "ORGANIZATION",
    "GPE": "LOCATION",
    "LOC": "LOCATION",
    "FAC": "LOCATION",
    "DATE": "DATE_TIME",
    "TIME": "DATE_TIME",
    "MONEY": "MONEY",
}
IGNORED = [
    "CARDINAL",
    "EVENT",
    "LANGUAGE",
    "LAW",
    "NORP",
    "ORDINAL",
    "PERCENT",
    "PRODUCT",
    "QUANTITY",
    "WORK_OF_ART",
]


def analyzer(language: str) -> AnalyzerEngine:
    """Return an analyzer for one language."""
    engine = SpacyNlpEngine(
        models=[{"lang_code": language, "model_name": MODELS[language]}],
        ner_model_configuration=NerModelConfiguration(
            model_to_presidio_entity_mapping=TYPES, labels_to_ignore=IGNORED
        ),
    )
    return AnalyzerEngine(
        nlp_engine=engine,
        supported_languages=[language],
        default_score_threshold=THRESHOLD,
    )
