"""Run by Rasa's own Python: prints as JSON what Rasa makes of files, or of a server's answers."""

import asyncio
import json
import sys
from unittest.mock import Mock


def read(path):
    from rasa.shared.data import get_data_files, is_nlu_file
    from rasa.shared.importers.utils import training_data_from_paths

    data = training_data_from_paths(get_data_files([path], is_nlu_file), "en")
    return {
        "examples": [
            [each.get("text"), each.get_full_intent(), each.get("entities", [])]
            for each in data.intent_examples
        ],
        "lookups": {each["name"]: each["elements"] for each in data.lookup_tables},
        "regexes": data.regex_features,
        "synonyms": data.entity_synonyms,
    }


async def converse(url, token, domain_yaml, *texts):
    sys.modules["rasa.core.policies.policy"] = Mock()  # needs TensorFlow, and no policy runs here
    from rasa.core.actions.action import ActionRetrieveResponse
    from rasa.core.channels import CollectingOutputChannel, UserMessage
    from rasa.core.http_interpreter import RasaNLUHttpInterpreter
    from rasa.core.nlg import TemplatedNaturalLanguageGenerator
    from rasa.shared.core.domain import Domain
    from rasa.shared.core.events import UserUttered
    from rasa.shared.core.trackers import DialogueStateTracker
    from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
    from rasa.shared.nlu.training_data.message import Message
    from rasa.utils.endpoints import EndpointConfig

    domain, found = Domain.from_yaml(domain_yaml), []
    interpreter = RasaNLUHttpInterpreter(EndpointConfig(url, token=token))
    for text in texts:
        parsed = await interpreter.parse(UserMessage(text))
        own = YAMLStoryReader.unpack_regex_message(
            Message({"text": text}), None, "RegexMessageHandler"
        )
        said = []
        if parsed["intent"]["name"] == "faq":
            event = UserUttered(text, parsed["intent"], parsed["entities"], parsed)
            tracker = DialogueStateTracker.from_events("a", [event])
            speaker = TemplatedNaturalLanguageGenerator(domain.responses)
            action = ActionRetrieveResponse("utter_faq")
            said = await action.run(CollectingOutputChannel(), speaker, tracker, domain)
        found.append({"parsed": parsed, "own": own.data, "said": [each.text for each in said]})
    await interpreter.session.close()
    return found


if __name__ == "__main__":
    verb, *arguments = sys.argv[1:]
    result = list(map(read, arguments)) if verb == "read" else asyncio.run(converse(*arguments))
    print("\n" + json.dumps(result))
