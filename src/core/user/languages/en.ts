import { misspellings } from "./en-misspellings.ts";
import type { Language } from "./language.ts";

const MONTH =
  "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|(oct|nov|dec)(ober|ember)?)";
const DAY_NUMBER = "\\d\\d?(st|nd|rd|th)?";
const AUXILIARY = "(do|does|did|would|will|should|shall|can|could|may|might|is|are|was|were|have|has)";
const ADVERBS = "((also|just|please|kindly|now|still|first|then|only|quickly|simply|really|possibly|actually) ){0,3}";
const GIVE =
  "(provide|share|give|tell|mention|inform|list|send|enter|type|state|specify|indicate|supply|write|spell|repeat|re-?enter|resend|include|confirm|reconfirm|verify|double[- ]check|clarify|describe|explain|choose|pick|select|suggest|leave|drop|pop in|look up|remind|advise|upload|attach|fill (in|out)|reply with|respond with|let (me|us) (know|have))";
const PREPOSITION =
  "((at|for|on|in|to|from|under|until|till|by|with|starting|around|about|roughly|approximately) ){0,2}";
const WH = "(what|which|when|where|who|whom|whose|why|how)";
const PEOPLE =
  "(people|persons?|guests?|adults?|diners?|attendees|visitors|participants|passengers|riders|individuals|reservations|places|spots|travell?ers|folks|members|others|heads|fares|passes|covers|pax|seats?|tickets?)";
const QUALITY =
  "((other|specific|particular|exact|preferred|available|alternative|new|appointment|arrival|departure|check-?in|pick[- ]?up|start|of|these|those|the|following) ){0,4}((?!(is|was|are|birth|expiry|purchase|an?|if|about|your|full|part)\\b)\\w+ )??";
const TASK =
  "(booking|appointment|reservation|order|cancell?ation|return|refund|exchange|change|table|room|seat|chair|stay|visit|tickets?)s?";
const DONE =
  "(booked|confirmed|reserved|scheduled|rescheduled|cancell?ed|created|made|placed|completed|finali[sz]ed|processed|initiated|submitted|issued|changed|moved|updated|secured|approved|locked in|set up)";
const DONE_ADVERBS = "((now|all|just|successfully|officially|gone ahead and) ){0,2}";
const PROCEED =
  "(book|buy|purchase|reserve|confirm|proceed|continue|go ahead|finali[sz]e|schedule|reschedule|cancel|place|submit|process|complete|lock|hold|secure|grab|pencil|put you down|put (it|that|this) through|(make|create|start|initiate|issue|open|set up|move|change)( \\w+){0,2} (" +
  TASK +
  "|it|that))";
const PERSON = "(guest|patient|customer|client|passenger|lead|main|primary|contact|caller|holder)";

export const en: Language = {
  isVerbFinal: false,
  misspellings,
  roles: {
    marker: [
      "the|you~|i|i'~|we|is|are|what~|which|when|how|and|for|to|please|thanks?|have|that|this|with|of|any~|it~|or",
      "name|phone|party|people|mobile|number|date|time|day|order|guests|nights|booking|appointment|booked|confirm~|correct|hello|hi",
    ],
    dateValue: [
      "(mon|tues|wednes|thurs|fri|satur|sun)days?|today|tomorrow|tonight|(this|next) week(end)?",
      `${MONTH}\\.? ${DAY_NUMBER}|${DAY_NUMBER} (of )?${MONTH}|the \\d\\d?(st|nd|rd|th)`,
      "(that|this|the same) (day|date)|(these|those) dates(?! \\w*(work|suit|would|do))",
    ],
    timeValue: ["\\d\\d?([:.]\\d\\d)? ?([ap]\\.?m|o'clock)|noon|midday|(that|this|the same) (time slot|time|slot)"],
    example: ["e\\.g|eg|i\\.e|for (example|instance)|such as|(in the |in (?=[dmy]{2}))?format|in [dmy]{2,4}(?=[/.])"],
    conjunction: [
      "(?<!first |ahead |check )and(?!(?<=order and) account (id|number))|(?<!first |mornings? |afternoon |(another|different|other) (day|date|time) )or|as well as|along with|together with|plus|followed by",
    ],
    but: [
      "^(ok|okay|alright|great|perfect|sure( thing)?|thanks|thank you|no problem|yes|well)(?= (what|when|which|how|can|could|may|do|would|i|your|and|now|next))",
      "but|however|otherwise|though|^(thanks|thank you) (?!for)\\w+(?= and (the|your))",
    ],
    courtesy: [
      "^(thanks?|many thanks|sorry|apologies|hi|hello|hey|welcome|dear|good (morning|afternoon|evening|news))(…)?$",
      "^(great|perfect|wonderful|excellent|lovely|awesome|got it|noted|sure|certainly|of course|absolutely|alright|all right|no problem|no worries|understood|almost \\w+)( [\\w']+){0,2}$",
      "^(so|now|also|then|next|first|finally|lastly|well|please|next up|up next|if so|if not|if possible|by any chance|one (more|last) \\w+|last \\w+ing)$",
    ],
    requestVerb: [
      "^(would|do) you (like|want|prefer|need)( to (set|choose|specify|try|pick))?(?= an?( \\w+){0,2} (time|date|day)$)",
      "^let me (just )?(get|have|take|grab)(?= your (full |phone |user ?)?(name|number|phone|e-?mail))|^what should(?= the( \\w+){1,2} be$)|(i|we) also (will|would) need",
      "^(a|your)(?=( [\\w-]+){0,2} (name|number|phone|e-?mail|address|id) (is|are|would be|will be)( also| still)? (required|needed|helpful|great|missing))",
      "(can|could) you (please )?(?!check|bring|call|open|keep|turn|make|come|do|wait|hold)\\w+( up| in| down| out| over)?(?= your)",
      "^(do you )?mind (sharing|giving|telling|providing)( me)?",
      "^(do you have (any |a )?|any )preferences? (about|for|on|regarding|as to|of)|you can (provide|give|send|tell|share) (me|us)( with)?(?= your)|please (check and )?review",
      `(can|could|would|will) you ${ADVERBS}(be able to |be so kind as to |like to |mind )?(${GIVE}(ing)?|(shar|provid|giv)ing|letting me know|help me with)( (to |for )?(me|us))?( with)?`,
      `(^${ADVERBS}|(please|kindly|just|feel free to|go ahead and|need you to|ask you to|(if|once|as soon as) you( could| can)?) ${ADVERBS})${GIVE}( (me|us))?( with)?`,
      `(may|can|could|might) (i|we) ${ADVERBS}(have|get|ask( you)?( for)?|take( down)?|start by (taking|getting)|grab|know|collect|request|confirm(?= your)|trouble you for)`,
      `(i|we)('ll|'d|'m|'re| will| would| do| am| are)? ${ADVERBS}(going to )?(need|require|missing)(?! to)( from you| now| next){0,2}( (is|are))?`,
      `(i|we)('ll|'d| will| would)? ${ADVERBS}(need|like|love|have) to (know|have|get|ask for|collect|take|(confirm|verify)(?= your (full|name|phone|e-?mail|(order|account) (number|id))))`,
      "(once|as soon as) (i|we) have|(i|we) (still )?(don't|do not|didn't|did not) (yet )?(have|get|catch|think (i|we) (have|got|caught))(?= your)",
      "(that's|that is|thing) (left|missing|needed) is|^(still )?(needed|required|missing)( details| information)?$",
      "need to (verify|validate) your \\w+ (with|using)|^(just )?need(?= your| a (time|date|day|name))|^let'?s (start|begin|get started) with|(starting|beginning) with(?= your)|^if (i|we) (could|can|may) (just |please )?(get|have)(?= your)",
      `^${PREPOSITION}(what('s| is| are| was| would be| will be| about)|whats|how about(?= your| a| the (order|e-?mail|phone|date|time)))`,
      `(^(do|did)|^would(?= you happen)|(?<=^(ok|okay|thanks) \\w+ )do) you ${ADVERBS}(happen to |by (any )?chance )?(have( access to)?|know|remember)|^have you got|^(is|are) there`,
      "what('?s| is| are)(?= your)(?<=(that|this|you|help|problem|sure|course|account|order) what('?s| is| are))",
      "(would it be|is it) possible (for me )?to (get|have|know)|(can you |could you )?(start|begin) by (asking( you)? for|getting|taking|(giving|telling) me|providing)|(can|could|may) (i|we) (start|begin) with",
      "(can|could|may) (i|we) go ahead and (get|have|take)(?= your (full |phone )?(name|number|e-?mail))",
      "^have you (decided on|chosen|picked|settled on|thought of)|^(which|what) (is|would be)(?= your (preferred|desired) (date|day|time))",
      "(can|could) you (change|adjust|move)(?= the (day|date|time))|you (care|like) to (name|set|give)(?= a (day|date|time))|(can|could) you (find|locate|get me)(?= the order (id|number))",
    ],
    question: [
      "(from|on|at|for) (what|which) (date|day|time)$|^am i",
      `for how many( \\w+)?( in total)?$|^(ok|okay) to ${PROCEED}`,
      "^your( \\w+){1,2} is$",
      `^(so |then |now |also |please )?${AUXILIARY}(n't)? (i|we|you|it|that|this|these|those|there|the|your|everything|all|any~|either|one|DATE|TIME)(?<!^(please )?(have|do) (the|your|it|this|all|everything))`,
      `^(so |then |now |also )?${PREPOSITION}(what(?! (an?|i|we|you|happens)\\b)|which(?! (is|are|was|means|includes|will|we|i|you|costs|has|comes)\\b(?! (best|better|more|most|your)))|how (many|much|long|old|large|big|early|late|soon|about)|whose)`,
      `^(so |then |now |also )?${PREPOSITION}(when|where|who|why|how)('s|$| ${AUXILIARY}| (works|suits|else|exactly))`,
      "^(want|ready|happy) (me )?to (book|proceed|confirm|go ahead)$|^anything else",
    ],
    statement: [
      "^(got|noted|saved)|(noted|saved|recorded|received|confirmed|it is)$|^(DATE|TIME)…(works|is \\w+)$",
      "^(so |then |now )?(i|we|you|it|that|this|there|they|he|she|here)('(ll|ve|d|m|re|s))?(?! (okay|ok|right|correct))",
      "^(if|once|when|while|since|because|as|before|after|unfortunately|let me|let's|which)",
      "^(your|our|the|dr)( [\\w']+){1,4} (is|are|has|have|was|will)(?!$)",
    ],
    nonRequest: [
      "(send|drop|leave) (me|us) a (message|line|note|review)|(include|drop|send|leave|attach)( off)? the (\\w+ )?(packaging|parcel|package|label)|^(we|i) (require|need) a (deposit|minimum)|^(please )?have your…ready",
      "give (us|me) a (call|ring|shout)|^need to (reschedule|cancel|change|make)",
      "how are you|how's your day|why not|in advance|at (the )?(reception|front desk)|(on|upon) arrival|when you arrive",
      "(do not|don't|never|no need to) (share|send|provide|give|enter|need)",
      "(need|give me|give us) (just )?(a|one) (moment|second|minute|sec)|(hours'?|days'?) notice",
      "(let (me|us) know|tell (me|us)|send (me|us) a message)( right away)? (if|should|in case|whenever) (you (need|have any (other |more |further )?questions|change|can't|cannot|run|are running|('d|would) like to (change|make|cancel|reschedule))|you'd like to (change|make|cancel|reschedule)|any~|your plans|something)",
    ],
    conditional: ["if|should you|in case|whenever|any ?time"],
    rejection: [
      "invalid|incomplete|incorrect|too (short|long)|(not|\\w+n't) (\\w+ ){0,3}(valid|right|correct|complete|find|catch|match|recogni[sz]e|understand)|missing|not your|(don't|do not) (yet )?have",
    ],
    unavailable: [
      "unfortunately|unavailable|unsuccessful|unable|failed|(fully|all) booked|booked up|(is|are) (full|taken|closed)|no (\\w+ )?(availability|tables?|rooms?|slots?|openings?)|(not|\\w+n't) (available|able|book|successful)",
    ],
    retry: ["(try|choose|pick|perhaps|maybe) (another|a different|an earlier|a later|a shorter)( \\w+){1,5}"],
    closing: [
      "(is|will) that (be )?(all|it|everything)( for (DATE|now|you))?$|^what else$|further service|(other|more|further) (requests?|ways?|things?)( (i|we) can| for me| DATE|$)(?<!(few|couple|two|of|one) more things?)",
      "^are you all set|(still|also) need (any )?(help|assistance)$|(can|may) (i|we) do (more|next)|anything (i|we) can (help|assist|do)",
      "(change|edit|adjust|correct) (any|some)thing|(any|some)thing (you'd like|you want|you would like|needs?) (to )?(chang|correct|be chang)~|(make|need|like|there) any changes",
      "(any|some)thing (else|more|further)(?! (we|i) should| to (add|note))|what else (can|could|may|do)|will that be (all|everything)|is that (all|everything)$",
      "(other|more|further|additional) (help|assistance|questions?)(?<!(few|some|one|two|of) more questions?)|further (assist|help)|(help|assist) you further",
    ],
    opening: [
      "how (can|may|could|might) (i|we) (help|assist|be of)|what (can|may) (i|we) (do for|help|assist)",
      "what brings you here|what (would you like|do you need) (help with|to do)|how (i|we) can (help|assist)",
    ],
    confirmation: [
      "^am i (right|correct)|(like|want|need) an? (reservation|booking|appointment)( there)?$",
      `(okay|ok|alright|fine) if (i|we) ${PROCEED}|(shall|should) (i|we) (go with (that|this|it)|send (it|the ${TASK}) through|get you the ${TASK})|^confirm ${TASK}$`,
      "^is (your|the) (\\w+ )?(name|phone|number|e-?mail)|^is NUMBER (still )?(the|your|a)|^(so )?(that's|that is|that'll be|you'd like|you want)…(DATE|TIME|NUMBER)",
      "(confirm|review|double-check)( the| these)?( following)? details",
      "(is|are|was|would|will|if|whether)…(correct|right|accurate|okay|ok|alright|all right|fine|good|acceptable|suitable|convenient|in order)( (for|with|to) (you|go|book|proceed))?( then| instead)?$",
      "(does|do|would|will|if|whether)…(work|works|suit|suits)( for)?( you)?( instead| better| then)?$|(look|sound)s? (good|right|correct|okay|ok|fine)|how (does|do)…(sound|look)",
      "^(right|correct|okay|ok|yes|agreed|confirm~|proceed|all (good|correct|set)|everything \\w+)$|(get|got|have) (that|this|it|everything) (right|correct)|are you sure|happy with (that|this|these|everything|the (details|above|summary))|do you (confirm|agree|approve|accept)(?! to (receive|our|the (terms|privacy))| (our|the) (terms|privacy))",
      `((shall|should|can|may) (i|we)|(like|want|wish|ready|happy|okay|ok|good)( me| us| for me)? to) ${ADVERBS}${PROCEED}(?! and (get|have|take) your (full |phone )?(name|number|e-?mail))`,
      "(like|want|take) (it|that one|this one)$|^(shall|should) i$",
      "(?<!(?<!like |want |ready |need you )to )(confirm|verify|review|check)( (that|if|whether|you|everything|it|this|these|so|to|by|with|before)|$)",
      `(confirm|verify|review|check) (the|your|all)( \\w+)? (${TASK}|details|information|summary|above|following)(?! ?(number|id|date|time|name|reference|code))`,
      "(confirm|verify)…((name|number|phone|e-?mail|address|date|time) (is|as)|(name|number|phone|e-?mail|address|date|time):? (NUMBER|DATE|TIME))|confirm (DATE|TIME)",
    ],
    confirmationPrompt: [
      "^let me confirm[,:] …(DATE|TIME)",
      '(reply|type|say|answer|respond|send|write)( with)? "?(yes|confirm|ok)|just say the word',
      "please (confirm|review)$|(need|awaiting|waiting for) your (final )?(confirmation|approval|go-ahead)|once you confirm",
      `(if you('d| would)? (like|want|wish),? i can|i can) ${PROCEED}…if you('d| would)? (like|want|wish)|if you('d| would)? (like|want|wish),? i can ${PROCEED}`,
    ],
    proposal: [
      "like|want|prefer|rather|take|try|make|do|come|coming|be|able|available|free|could|may|mean|meant|say|said|see|go|get|grab|put|down|that's|that'll|it's|this|you're|how|what|still",
      "(appointment|booking|reservation|table|room|slot|opening|one|people|guests|nights?|morning|afternoon|evening)|dr \\w+|arriv~|check(ing)?[- ]in",
    ],
    addOn: [
      "reminders?|newsletter|insurance|parking|breakfast|transfer|shuttle|high ?chair|upgrade|extras?|waiting list|waitlist|add|(different|another|specific) (doctor|dentist|stylist|therapist|branch|location|room|service)",
      "(by|via) (sms|text|e-?mail|whatsapp)|(as well|too)$",
    ],
    choice: [
      "which (one|ones|option|slot|of)|which (do|would|works|suits|is(?! your \\w+ (date|day|time))|should|shall|will|sounds|fits|you)|which$",
      "what (works|suits|would (work|suit))|(any|either|one) of (these|those|them|the (above|following|options|slots))",
      "(choose|pick|select) (one|from|an? (option|slot)|your preferred (option|slot))|your (choice|pick|preference)$",
    ],
    alternatives: [
      "(like|prefer|want)( to \\w+)? (an?|the)( \\w+){1,3},? or (an?|the)",
      "(DATE|TIME)( \\w+){0,3},? or…(DATE|TIME)",
    ],
    interrogative: [
      `^(so |then |now |also )?${PREPOSITION}(?!(how|what) about (DATE|TIME|the (DATE|TIME))|how (does|do|is)…(sound|look|DATE|TIME))${WH}('s)?`,
    ],
    foreignQuestion: [
      "(when|date|day|time|how long|how many (days|nights))…(born|did (you (buy|purchase|order|place|receive|get|first|last|notice)|it|the|this|your)|(was|were) (it|the|your|they)|have you (had|been)|expire|ago)",
      "(when|date|day)( [\\w']+){0,6} check(ing)?[- ]?out(?<!check(ing)?[- ]?in.{0,30})",
    ],
    when: [
      `^(so |then |now |also )?${PREPOSITION}when('s)?|your availability`,
      "(?<=(ing|start|leave|in|out|it|for|is) )when$",
    ],
    travel: [
      "leav(e|ing)|depart~|return~|travel~|fly~|go|going|check(ing)?[- ]?in|stay~|arriv(e|ing)|until|till|trip|tickets?|car|room|deliver~",
      "flights?|fly|bus|train|journey|rental|head(ing)? (out|off|back)|(come|coming|be) back|mov(e|ing) in|set off|check(ing)? into|(from|starting) when|house|apartment",
    ],
    timeOfDay: ["taxi|cab|(arrive|be there|get there) by"],
    modifier: [
      "for|on|(?<!check )in|at|by|via|with|from|under|about|around|between|as|associated|linked|used|handy|ready",
    ],
    purpose: [
      "(?<=.)so|(?<!^(\\w+ )?)(which|where)|to|because|in case|in order|before|(?<=.)if|that|while|you|you'~|we|we'~|i|i'~",
      "would|will|do|does|did|should|shall|can|is|are|be|were|works?|suits?",
    ],
    ownItem: [
      "^(also )?your(?! (guests?|party|group|family|friends?|partner|team|schedule)$)",
      "^the (time|e-?mail( address)?|order (id|number))$",
    ],
    foreignPrefix: [
      `(?!${PERSON}'s)\\w+('s|s')( (full|first|last|preferred|phone|mobile|e-?mail))?`,
      "(last|previous) (visit|appointment|stay|order)|birth|expiry|expiration|purchase|order|issue|due|billing|check[- ]?out|emergency( contact)?|how much",
      "(doctor|dentist|stylist|hotel|restaurant|company|business|pet|user|account|product|item|card|maiden|middle)( (full|first|last))?",
    ],
    foreignSuffix: [
      `of (?!(day|arrival|departure|travel|choice|preference)|((the|your|this) )?(\\w+ )?(${PERSON}|person|journey|trip|travel|check|arrival|departure|pick-?up|pick|rental|show|flight|meal|session|${TASK})\\b(?<!(last|previous) \\w+|order))\\w+`,
      "on (the|your) (\\w+ )?card|confirmations?|reminders?|updates?|notifications?|receipts?|calls?|consultation|zone|model|brand|case|spa|pass|change",
    ],
    otherDetail: [
      "user ?name|account (id|number)|(zip|postal|post) ?code|zip|pin( number)?|(shipping |street |home )address|member(ship)? level",
    ],
    placeholder: [
      "details?|information|info|following|things?|questions?|items|these|below|pieces?|fields|form|(few|couple)( more)?$",
    ],
    filler: [
      "few|couple|bit|little|several|one|two|three|four|other|additional|extra|quick|basic|key|simple|short|brief|last|final|necessary|required|remaining|missing|personal|booking|reservation|appointment|all|each|with|yourself|together|here|that|this|those",
      "a|an|the|so|your|up|any|some|also|just|please|too|well|again|first|now|then|instead|either|both|more|me|us|it|them|of",
      "best|preferred|preferably|ideally|approximate~|exact~|full|current|valid|good|sir|madam|optional|mind|next|lastly|finally|additionally|as|ok|okay|(on|associated with|linked to) (the|your|this) (account|order)|on file",
    ],
    blank: [
      "pending|missing|needed|required|unknown|tbd|tbc|n/a|none|not \\w+( yet)?|please \\w+|your \\w+|to be \\w+",
    ],
    completion: [
      "(will see|is expecting|are expecting) you (on|at) (DATE|TIME)",
      "^(all )?(booked|confirmed)$|you('re| are) in the (diary|calendar)|(that|it|everything)('s| is) all (sorted|done|arranged)|everything is confirmed|you('re| are) good to go",
      `^(your )?(confirmation|booking|reservation) (code|number|reference)( is|:)? \\w*(\\d|NUMBER)\\w*|your ${TASK} (went|has gone) through`,
      `(collection|pick-?up|${TASK}) (is|has been) arranged|(i|we)('ve| have)? saved you a ${TASK}`,
      "(i|we)('ve| have)? (started|opened) (your|the|a) (return|refund|exchange)",
      `(?<!(of|for|on|to) (your|the) )${TASK}( request)?( (for|with|at|on|of|under|to|number|#?NUMBER)…)?( has| have|'s) ${DONE_ADVERBS}been ${DONE_ADVERBS}${DONE}`,
      `(?<=(?<!(of|for|on|to) )(your|the) (\\w+ ){0,2}|^(?!\\w+s ))${TASK}( (for|with|at|on|under|#?NUMBER)…)? (is|are) ${DONE_ADVERBS}(booked|confirmed|reserved|cancell?ed|rescheduled|complete|finali[sz]ed|(?<=(now|all|successfully) )(set|scheduled))`,
      `${TASK} (was|were) (successful(ly ${DONE})?|(cancell?ed|booked|confirmed|rescheduled)( successfully)?$)`,
      `^${TASK} ${DONE_ADVERBS}(booked|confirmed|cancell?ed|rescheduled|created|placed|complete|completed|successful)`,
      `(i|we)('ve| have)? ${DONE_ADVERBS}${DONE} (your|the|an?|that|this)( [\\w-]+){0,2} ${TASK}(?! (date|time|number|details|name|preference|type|slot|for now))`,
      `(i|we)('ve| have)? ${DONE_ADVERBS}(booked (you|it|that)|(cancell?ed|rescheduled) (it|that))`,
      `you('re| are|'ve been| have been) ${DONE_ADVERBS}(booked|confirmed|all set(?! to))|(it|that|everything)('s| is| has been|'s been) ${DONE_ADVERBS}(booked(?! (up|out|solid))|cancell?ed)(?=$|[,!.]| for you)`,
    ],
    completionGuard: [
      "if|once|until|unless|when|whether|after|before|as soon as|only|almost|nearly|already|currently|originally|previously|provisional~|tentative~|temporar~|pending|usually|normally",
      "not|no(?! (problem|worries|charge|fee|extra|cost))|never|cannot|\\w+n't|unable|fail~|unfortunately|sorry|fully|someone else|another (guest|customer|patient)|(all|those|other|our) (\\w+ )?(tables|rooms|appointments)|(that|this) (table|room)",
      "(i|we) (can )?(see|found)|shows?|ensure|make sure|so (that )?(your|the)",
    ],
    foreignHeading: ["(item|product|pet|hotel|doctor|stylist|restaurant|option)('?s)?( details| information| info)?:$"],
    title: ["(dr|doctor|prof)\\.?( \\w+){1,3}$"],
    nameLabel: [
      `((your|full|${PERSON}|booking|reservation) ){0,2}name( (and|&) surname)?|guest|patient|customer|booked (for|under)`,
    ],
    surnameLabel: ["surname|(last|family) name"],
    beforeName: [`customer|patient|guest|under( the name( of)?)?|in the name of|your (full )?name (is|as)`],
    afterName: ["(?!)"],
    nonName: ["dr|doctor|hotel|restaurant|clinic|salon|inn|resort|suites?|mr|mrs|ms|miss|the|our|your|i|adults?"],
  },
  fieldQuestions: {
    name: [
      "(put|add|take) a name|whom? do (i|we) have the pleasure|who('s| is) (this|calling|booking)",
      "(what|which|whose) (full )?name(?! (is|appears) on (the|your) card)",
      `who(m|'s)?( is| will| should| shall)?( (i|we))?( (make|put|book))? (the|this|it)( ${TASK})?( be)? (for|under)`,
      "whom? (am i|i am|i'm) (speaking|chatting|talking|booking)|(what|how) (should|shall|may|can) i (call|address) you",
    ],
    phone: [
      "(what|which) (phone|mobile|contact|number(?= (can|should|shall|is (best|on (file|the account|your account))|would|do)))",
      "how (can|should|may) (we|i) (best )?(reach|contact|get hold of) you(?! by e)",
    ],
    email: ["(what|which) e-?mail|where (should|shall|can)…e-?mail"],
    orderId: ["(what|which) order|(?<=(the|an) )(id|number) for (the|your|this|that) order"],
    date: [
      `(what|which) ${QUALITY}(days?|dates?|evening|night)`,
      "(another|a different|(some|any) other|an alternative) (day|date)|(?<=(another|different|other) time or )(another |a different )?(day|date)",
      "(on|for) a (certain|specific|particular) (day|date)",
    ],
    time: [
      "(morning|afternoon)s? or( \\w+){0,2} (afternoon|evening)s?",
      `(what|which) ${QUALITY}(time's|(show)?times?(?! zone)|hours?|time ?slots?)|how (early|late)`,
      "(another|a different|(some|any) other|an alternative|an earlier|a later) time|(?<=(another|different|other) (day|date) or )time",
      "(at|by) a (certain|specific|particular) time",
    ],
    partySize: [
      `what (number|amount|quantity) of ${PEOPLE}`,
      `how many( \\w+)? ${PEOPLE}|how many(?=$| (of (you|them)|would|will|are|is|in|you|do|does|should|shall|can|may|to|for|total))`,
      "how (big|large) (is|will) (your|the) (party|group)|how (big|large) (of )?a (party|group|table)|(what )?size (of )?(party|group|table)",
    ],
    nights: [
      "how many (nights|days)|how long…(stay~|with us|room)|(length|duration) of (your|the) stay|for how long$",
      "how long (is your (visit|trip)|do you (need|want) it|(will|would|are) you (be )?(there|here|in town|visiting)|(should|shall) (i|we) (book|reserve))|shorter stay|fewer (nights|days)",
    ],
  },
  fieldNouns: {
    name: [
      `(?<=^|(your|full|first|last|family|legal|complete|the|a|good|preferred|correct|booking|reservation|${PERSON}('s)?) )names?|surname|fullname|^(customer|patient|booked( under)?)$`,
    ],
    phone: [
      "((tele|cell ?)?phone|mobile|cell|whatsapp|tel)( phone)?( (number|no))?|(contact|call[- ]?back|daytime) (number|details|info~)",
      "(?<=^(your|a|the) ((best|good|preferred) )?)number(?! of)|^number$",
    ],
    email: ["(account )?e-? ?mail( add?ress)?"],
    orderId: [
      "order and account (ids?|numbers?)|(order|purchase)('s)? ?(id|number|no|reference|ref|code|#|confirmation number)('?s)?|(number|id) of (the|your) order|^order$",
    ],
    date: ["dates?|(?<!(of|good|nice|great) )day|(?<!of |NUMBER |few |business )days|check[- ]?in$|^arrival$"],
    time: ["(?<!first |last )times?( ?slots?)?|hour|timing|timeslots?|showtimes?"],
    partySize: [
      `(number|no\\.?|count|quantity|amount|#) of (\\w+ )??${PEOPLE}|(party|group|table) size|size of (your|the) (party|group)|head ?count|${PEOPLE} count|^(total )?(${PEOPLE}|party)$`,
    ],
    nights: [
      "(number|no\\.?|#) of (nights|days)|(length|duration) of (your |the )?stay|stay (length|duration)|^(total )?nights$",
    ],
  },
};
