import pytest

from kowairo.commands.list_files import read_list_files
from kowairo.commands.lists import read_list
from kowairo.config import Settings
from kowairo.errors import KowairoError


@pytest.fixture
def read(tmp_path):
    def read(text, language="ja", phrases=False, encoding="utf-8"):
        (path := tmp_path / "list.txt").write_bytes(text.encode(encoding))
        files = read_list_files(Settings(words=str(path), encoding=encoding))
        entries = read_list(files.words, [language], phrases=phrases)
        return [(entry.text, entry.spoken) for entry in entries]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "小鳥遊\tたかなし\n営業部\n",
        "\ufeff小鳥遊,タカナシ\r\n\r\n,\r\n営業部,\r\n",
        "# 名簿\n　小鳥遊　たかなし　\n営業部",
        "小鳥遊（たかなし）\n営業部\n営業部",
        '"小鳥遊"; "ﾀｶﾅｼ"\n"営業部";""',
        "小鳥遊，たかなし\n営業部",
        "受付の名簿,,\n\nNo,Reading,Word\n1,たかなし,小鳥遊\n2,,営業部",
        "受付の名簿\nNo;Word\n1;小鳥遊 たかなし\n2;営業部",
        "単語\t読み\n小鳥遊\tたかなし\n営業部\t",
    ],
)
def test_lists_as_people_save_them(read, text):
    assert read(text) == [("小鳥遊", "タカナシ"), ("営業部", "営業部")]


@pytest.mark.parametrize("text", ["stop\ntext\ncall", "name\nstop\ncall"])
def test_no_entry_is_taken_for_a_header(read, text):
    assert [entry for entry, _ in read(text, "en")] == text.split()


def test_the_longest_list_that_is_allowed(read):
    rows = (f"{number:05}{'語' * 195},{'ご' * 200}" for number in range(10_000))
    assert len(read("単語,読み\n" + "\n".join(rows))) == 10_000


@pytest.mark.parametrize("line", ["{floor}階に行って", "turn (on|off) the light", "[please] stop"])
def test_a_template_belongs_in_another_file(read, line):
    with pytest.raises(KowairoError, match=r"line 1: .*--intents"):
        read(line, phrases=True)


def test_a_header_settles_the_delimiter(read):
    assert read("word,reading\nR&amp;D,あーるでぃー") == [("R&amp;D", "アールディー")]


def test_another_encoding(read):
    assert read("山田,やまだ", encoding="cp932") == [("山田", "ヤマダ")]


def test_a_phrase_keeps_its_own_spaces_and_commas(read):
    assert read("止まって ください\nはい、どうぞ\n止まって とまって", phrases=True) == [
        ("止まって ください", "止まって ください"),
        ("はい、どうぞ", "はい、どうぞ"),
        ("止まって", "トマッテ"),
    ]
    assert read("Robot, stop\nR2,are two", "en", phrases=True) == [
        ("Robot, stop", "Robot, stop"),
        ("R2", "are two"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n# nothing\n", "lists nothing"),
        ("進め\n右,左", "line 2: the reading '左' is not kana"),
        ("右,左,前", "line 1: it has more than"),
        ('"右\nへ",みぎへ', "line 1: a quotation mark"),
        ("!?", "nothing to pronounce"),
        ("あ" * 500, "longer than 200"),
        ("右\n" * 20_000, "over 10000 lines"),
        ("a\0b\0", "--encoding"),
    ],
    ids=range(8),
)
def test_a_bad_list_names_the_cause(read, text, cause):
    with pytest.raises(KowairoError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("header", "entry", "language"),
    [
        ("", "set the speed to 1,000", "en"),
        ("", "1,000円払って", "ja"),
        ("phrase\treading\n", "Robot, stop", "en"),
    ],
)
def test_an_entry_is_not_cut_at_its_own_comma(read, header, entry, language):
    assert read(header + entry, language, phrases=True) == [(entry, entry)]


@pytest.mark.parametrize("header", ["phrase,action", "command,description", "名前,備考"])
def test_a_column_of_remarks_is_no_reading(read, header):
    assert read(f"{header}\ngo home,return", "en", phrases=True) == [("go home", "go home")]
