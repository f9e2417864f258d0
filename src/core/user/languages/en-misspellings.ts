import type { Language } from "./language.ts";

export const misspellings: Language["misspellings"] = {
  your: [
    "ur|yor|yur|yoru|(you|you're)(?= (full|first|last|phone|account|e-?mail address|order id)\\b| (name|e-?mail)(?=$|[?.,]| (please|and|or)))(?<!(send|give|text|call|to|thank) you)",
  ],
  you: ["u|yuo"],
  can: ["(ca|cna|an)(?= i )"],
  please: ["pl[sz]|plese|pleas|pleae|plase|pelase"],
  provide: ["provde|provid|porvide|(prove|proved)(?= (me|your))"],
  name: ["nmae|naem|nam"],
  email: ["emial|emai|emal|eamil"],
  order: ["oder|ordr|orde|oreder"],
  id: ["i\\.d"],
  tickets: ["tix"],
  number: ["numer|nubmer|numbr|num"],
};
