"""Augmentation templates: model-written phrases with boundaries that EWT seldom has.

In a phrase, a space or | parts two tokens, with or without a space between them, and + parts the
words of one token. A word may end in /UPOS. {name} is drawn from the list of that name.
"""

from typing import NamedTuple


class Template(NamedTuple):
    replaces: str  # The phrase takes the place of a word with this UPOS, and its words inherit it.
    times: int
    phrase: str
    where: str = "middle"  # Or "first" in its sentence, or "last" before the stop.


LISTS = {
    name: words.split()
    for name, words in {
        "unit": """tsp tbs oz lb lbs pt qt gal pkg min mins sec hr hrs yr yrs mo mos wk wks sq cu ft
            yd yds mi doz deg mg ml kg cm mm pct cc fl tsps lg sm med""",
        "glued_unit": """am pm AM PM k K m bn mm cm km kg g mg lb lbs oz ft ml hz mhz ghz kb mb gb
            GB tb MB mph min mins hr hrs yrs days months years hours minutes miles times people""",
        "ordinal": "1st 2nd 3rd 4th 5th 7th 10th 12th 19th 20th 21st 22nd 33rd 1980s 1960s 70s",
        "numbered": """No no Nos nos Fig fig Figs figs Eq eq Eqs Vol vol vols Ch ch Chap chap Sec
            sec Sect Art art Op op pp Pt pt Ref ref Refs Tab Ex ex Exh App Apt apt Rm Ste Tel tel
            Ext ext ca cl Suppl Stat Reg Res Amend ver vv ll Gen Exod Lev Num Deut Josh Sam Ps Prov
            Isa Jer Matt Cor Gal Eph Phil Heb Pet Chron Thess Tim est pop fl Nr Bk Ser Ord""",
        "month": "Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec",
        "day": "Mon Tue Tues Wed Thu Thur Thurs Fri Sat Sun",
        "when": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday EST GMT Eastern",
        "title": """Fr Sr Sra Msgr Pfc Brig Cdr Ens Insp Det Amb Atty Asst Treas Lieut Spc Cllr Rt
            St St St Ste Ft Wm Geo Chas Thos Jas Mons Sig""",
        "rank": "Dr Dr Dr Prof Rev Capt Col Gen Gov Sen Sgt Lt",
        "digits": "1 10 100 1000",
        "code": "A B C D E F G H J N P Q R S T X Z a c d e i p x",
        "connective": "vs v cf viz e.g i.e",
        "state": "Ala Ga Kan Mont Neb Ill Mass Miss Ore Pa Wash La Mo Ind Del Ark Tex Calif Fla Va",
        "company": "Inc Corp Co Ltd Bros Jr Sr Mfg Intl Assn Ave Blvd St Rd Ln Pl Ct Dept",
        "journal": """Am Amer Ann Appl Arch Biol Biochem Bull Chem Clin Comp Comput Econ Educ Eng
            Environ Eur Exp Genet Geol Hist Immunol Inst Int Lett Ling Math Med Microbiol Mol Nat
            Neurol Pharm Phil Philos Phys Physiol Psychol Res Rev Soc Stat Syst Theor Trans Ct Supp
            Fed Cong Sess Dist App Civ Crim Const Admin""",
        "clipped": """esp ed eds trans rev repr var spp subsp ssp abbr adj adv approx avg max min
            est misc ref temp orig pl sing lit fig resp prob asst mgr mgmt natl intl acct amt appt
            attn bldg mfr qty pkg incl excl op cit seq viz ca alt gen vet""",
        "dotted": "U.S. U.S. U.K. U.N. E.U. D.C. U.S.A. N.Y. L.A.",
        "degree": "Ph.D. M.D. B.A. M.A. B.Sc. M.Sc. J.D.",
        "time": "a.m. p.m. a.m. p.m. A.M. P.M.",
        "lettered": """option vitamin grade type section appendix exhibit class group point figure
            model row gate size hepatitis Appendix Group Exhibit Section Type Part""",
        "letter": "A B C D E F G K X Y Z",
        "initial": "A B C D E F G H J K L M N P R S T W",
        "prefix": """anti bi co counter cyber de e eco ex extra inter intra macro mega micro mid
            mini mis multi neo non over pan post pre pro pseudo quasi re semi socio sub super tri
            ultra un vice""",
        "interjection": "uh-huh uh-oh mm-hm mm-hmm Uh-huh Uh-oh Mm-hm",
        "cry": "Oh Ah Alas Ha Well Yes No Why What Look Hush Aye Lord Hey",
        "reply": "Yes Yeah No Okay Oh Right Sure Thanks Please Sorry Well Fine Good Stop Wow",
        "closing": """Regards Thanks Sincerely/ADV Cheers/INTJ Love Best/ADJ Yours/PRON
            Respectfully/ADV""",
        "warm": "kind warm best kindest warmest many",
        "wishes": "regards regards wishes thanks",
        "opener": "He She It They We You I This There",
        "stop": "? ! ? ! .",
        "speaker": "he she they we",
        "half": "AM PM",
        "extension": "pdf doc docx xls txt csv jpg png html py js zip exe mp3 json xml md",
        "currency": "US$ A$ C$ HK$ NZ$",
        "emoji": "<3 ♥ ❤",
        "language": "C++ C# F#",
    }.items()
}

# Besides LISTS, these are drawn from EWT: {noun}, {adjective}, {verb}, {name}, {going} (a verb in
# -ing with no g) and {stub} (a word cut short, which is no word). {n}, {nn}, {nnn} and {year} are
# numbers. A capital in the name of a list capitalises what is drawn.
TEMPLATES = [
    Template("NOUN", 150, "{n}/NUM {unit}. of/ADP {noun}"),
    Template("NOUN", 100, "{n}/NUM {unit}. {noun}"),
    Template("NOUN", 80, "{n}/NUM {stub}. of/ADP {noun}"),
    Template("NOUN", 200, "{stub}."),
    Template("NOUN", 80, "{name}/PROPN {stub}."),
    Template("PROPN", 120, "{Stub}."),
    Template("NOUN", 150, "{clipped}."),
    Template("NOUN", 250, "{numbered}. {n}/NUM"),
    Template("NOUN", 80, "{stub}. {n}/NUM"),
    Template("PROPN", 60, "{Stub}. {n}:{nn}/NUM"),
    Template("PROPN", 50, "{name} (/PUNCT|{ordinal}/ADJ {Stub}. {year}/NUM|)/PUNCT"),
    Template("PROPN", 30, "{name}|,/PUNCT {nn}/NUM {initial}.{n}d {nnn}/NUM"),
    Template("PROPN", 50, "{month}. {n}/NUM"),
    Template("PROPN", 30, "{day}.|,/PUNCT {month}. {nn}/NUM"),
    Template("PROPN", 80, "{title}. {name}"),
    Template("PROPN", 60, "{name}|,/PUNCT {state}.|,/PUNCT"),
    Template("PROPN", 60, "{name} {company}."),
    Template("PROPN", 120, "{journal}. {journal}. {journal}."),
    Template("PROPN", 60, "{initial}. {journal}. {journal}. {nn}/NUM"),
    Template("PROPN", 100, "{Stub}. {Stub}. {Stub}."),
    Template("PROPN", 30, "{name} et/X al./X"),
    Template("PROPN", 20, "{name} et/X al./X (/PUNCT|{year}/NUM|)/PUNCT"),
    Template("PROPN", 20, "{name} v./ADP {name}"),
    Template("PROPN", 100, "{name} {initial}. {name}"),
    Template("PROPN", 50, "{initial}. {initial}. {name}"),
    Template("PROPN", 80, "{dotted} {Noun}"),
    Template("PROPN", 60, "{dotted}", "last"),
    Template("PROPN", 30, "{name} {company}.", "last"),
    Template("NOUN", 15, "{degree}"),
    Template("NOUN", 15, "{degree}", "last"),
    Template("NOUN", 40, "{n}/NUM {time}"),
    Template("NOUN", 40, "{n}/NUM|{time}"),
    Template("NOUN", 40, "{n}/NUM {time}", "last"),
    Template("NOUN", 30, "{n}/NUM {time} {when}/PROPN"),
    Template("NOUN", 160, "{lettered} {letter}", "last"),
    Template("PROPN", 50, "{name} {name}|!/PUNCT"),
    Template("PROPN", 20, "Yahoo! {Noun}"),
    Template("NOUN", 30, "{noun} ./PUNCT ./PUNCT ./PUNCT"),
    Template("NOUN", 300, "{digits}/NUM|{glued_unit}"),
    Template("NOUN", 700, "{digits}{code}"),
    Template("NOUN", 60, "{code}{digits}"),
    Template("NOUN", 100, "{code}{digits}{code}"),
    Template("NOUN", 60, "{code}{digits}{code}{code}{code}"),
    Template("NOUN", 300, "{word}", "last"),
    Template("PROPN", 100, "{Word}", "last"),
    Template("NOUN", 40, "_/PUNCT|{noun}|_/PUNCT"),
    Template("PROPN", 20, "_/PUNCT|{name}|_/PUNCT"),
    Template("PROPN", 60, "{rank}. {surname}"),
    Template("PROPN", 80, "{title}. {addressee}"),
    Template("PROPN", 80, "{initial}. {addressee}"),
    Template("NOUN", 40, "{noun} {connective}. {opener}/PRON {Noun}"),
    Template("PRON", 100, '"/PUNCT|{Adjective}/ADJ|{stop}/PUNCT|"/PUNCT {speaker}', "first"),
    Template("ADJ", 40, "{ordinal}"),
    Template("PROPN", 30, "{ordinal}/ADJ {name}"),
    Template("NUM", 20, "{currency}/SYM|{nn}"),
    Template("PROPN", 15, "{language}"),
    Template("PROPN", 20, "{initial}&{initial}"),
    Template("NOUN", 160, "{noun}.{extension}"),
    Template("NOUN", 40, "{Noun}{Noun}.{extension}"),
    Template("ADJ", 160, "{prefix}-{adjective}"),
    Template("NOUN", 80, "{prefix}-{noun}"),
    Template("VERB", 80, "{Prefix}-{verb}"),
    Template("ADP", 20, "w/o"),
    Template("NOUN", 60, "{noun} No. {n}/NUM"),
    Template("NUM", 60, "{n}/{n}"),
    Template("PROPN", 60, "{journal}. {journal}. {Stub}. {Noun}"),
    Template("INTJ", 25, "{interjection}"),
    Template("VERB", 80, "{going}'"),
    Template("VERB", 40, "{emoji}/SYM"),
    Template("PRON", 60, "{cry}/INTJ|!/PUNCT he", "first"),
]

# Sentences that do end where the templates above go on, and how many of each. The phrase takes the
# place of the first word of the next sentence. An empty one puts that word in lower case.
OPENINGS = {
    "": 150,
    "No/INTJ|./PUNCT I/PRON": 20,
    "{nn}/NUM {noun}": 150,
    "{n}:{nn}/NUM {opener}/PRON": 80,
    "{n}/NUM {opener}/PRON": 40,
    "{reply}/INTJ|./PUNCT {reply}/INTJ|./PUNCT {reply}/INTJ|./PUNCT It/PRON": 50,
    "{name}/PROPN|./PUNCT {reply}/INTJ|./PUNCT {Adjective}/ADJ|./PUNCT It/PRON": 50,
    "{Noun}|./PUNCT {name}/PROPN|./PUNCT {Noun}|./PUNCT It/PRON": 50,
}

# Short paragraphs as e-mails have them, where a sentence may end with no stop. ¶ parts the
# sentences, and ... is one of EWT's.
NOTES = {
    "... ¶ {closing}|,/PUNCT ¶ {name}/PROPN": 60,
    "{closing}|,/PUNCT ¶ {name}/PROPN {name}/PROPN": 80,
    "{Warm}/ADJ {wishes}|,/PUNCT ¶ {name}/PROPN {name}/PROPN": 80,
    "... ¶ {Warm}/ADJ {wishes}|,/PUNCT ¶ {name}/PROPN": 40,
    "{name}/PROPN {name}/PROPN ¶ {nn}/{nn}/{year}/NUM {nn}:{nn}/NUM {half}": 100,
    "{name}/PROPN {name}/PROPN ¶ {nn}/{nn}/{year}/NUM {nn}:{nn}/NUM {half} ¶ ...": 40,
    "Moving/VERB to/ADP {name}/PROPN|,/PUNCT {name}/PROPN": 200,
    "With/ADP my/PRON {noun}|,/PUNCT {name}/PROPN {name}/PROPN": 200,
    "We/PRON {verb}ed/VERB the/DET {rank}. ¶ {opener}/PRON {verb}ed/VERB|./PUNCT": 60,
}
