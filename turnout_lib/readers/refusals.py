"""Why a file of curves is refused, in English and Chinese: the review page shows these for an upload."""

from turnout_lib.notes import Note, Wording

FORMATS_READ = Note(
    "CSV, TSV, xlsx, xls, ods and Parquet are read, also in a folder or as .gz or .zip",
    "可读取 CSV、TSV、xlsx、xls、ods 和 Parquet，也可放在文件夹中，或压缩为 .gz、.zip",
)

# The file as a whole
OTHER_FORMAT = Wording(
    f"{{file}}: {{ending}} is not a format that is read. {FORMATS_READ}.",
    f"{{file}}：不支持 {{ending}} 格式。{FORMATS_READ.zh}。",
)
UNKNOWN_FORMAT = Wording(
    f"{{file}}: not a format that is read. {FORMATS_READ}.", f"{{file}}：不支持这种格式。{FORMATS_READ.zh}。"
)
MARKUP_WITHOUT_TABLE = Wording(
    "{file}: this is {kind}, in which no table can be read. If Excel opens it, save it from there as xlsx or CSV.",
    "{file}：实际是 {kind} 文件，其中读不出表格。如能用 Excel 打开，请另存为 xlsx 或 CSV。",
)
DAMAGED = Wording(
    f"{{file}}: damaged, or not a table ({{error}}). {FORMATS_READ}.",
    f"{{file}}：文件已损坏，或不是表格（{{error}}）。{FORMATS_READ.zh}。",
)
NOT_UNPACKED = Wording(
    "{file}: can't be unpacked; it is damaged or has a password ({error}).",
    "{file}：无法解压，文件已损坏或设有密码（{error}）。",
)
NOT_TEXT = Wording(
    "{file}: not readable as text in {encoding}. If it is text, set read.encoding.",
    "{file}：无法按 {encoding} 编码读取。如确是文本，请设置 read.encoding。",
)
TOO_LARGE = Wording(
    "{file}: over the limit of {mb} MB a file. Split it by month.", "{file}：超过单个文件 {mb} MB 的上限。请按月拆分。"
)
TOO_LARGE_UNPACKED = Wording(
    "{file}: unpacks to over the limit of {mb} MB. Split it.", "{file}：解压后超过 {mb} MB 的上限。请拆分。"
)
NO_SUCH_SHEET = Wording(
    "{file}: has no sheet {sheet!r}. Set read.sheet to one of: {sheets}.",
    "{file}：没有名为“{sheet}”的工作表。请将 read.sheet 设为以下之一：{sheets}。",
)
NO_ROWS = Wording("{file}: has no rows of data.", "{file}：没有数据行。")
NO_TABLES = Wording(
    f"{{file}}: holds no table with rows of data. {FORMATS_READ}.",
    f"{{file}}：其中没有含数据行的表格。{FORMATS_READ.zh}。",
)

# Its columns
NO_HEADER = Wording(
    "{file}: no known header and no rows of samples. Row {row} begins {cells}. Name the columns in the settings: "
    f"read.columns. {FORMATS_READ}.",
    "{file}：没有可识别的表头，也没有采样值。第 {row} 行开头为 {cells}。请在 read.columns 中注明各列的含义。"
    f"{FORMATS_READ.zh}。",
)
NO_SAMPLE_COLUMN = Wording(
    "{file}: no column of samples among {headers}. Call it 'values', or name it in the settings: "
    "read.columns: {{YOUR HEADER: values}}.",
    "{file}：{headers} 中没有采样值列。请将该列命名为“曲线数值”，或设置 read.columns: {{表头: values}}。",
)
RIVAL_COLUMNS = Wording(
    "{file}: both {one!r} and {other!r} look like the {role} column. Set one aside in the settings: "
    "read.columns: {{{other}: ignore}}.",
    "{file}：“{one}”和“{other}”都像是 {role} 列。请排除其中一列，例如设置 read.columns: {{{other}: ignore}}。",
)

# Its rows
NO_USABLE_CURVE = Wording(
    "{file}, row {row}: {reason}. No row holds a usable curve.",
    "{file} 第 {row} 行：{reason}。没有一行含有可用的曲线。",
)
DAY_OR_MONTH = Wording(
    "{file}, row {row}: {cell!r} could be day/month or month/day. Set read.day_first to true or false.",
    "{file} 第 {row} 行：无法确定“{cell}”是日/月还是月/日。请将 read.day_first 设为 true 或 false。",
)
UNKNOWN_UNIT = Wording(
    "{file}, row {row}: the unit {cell!r} isn't known. Use A, mA, 0.01A, W, kW or V, or set the column aside with "
    "read.columns.",
    "{file} 第 {row} 行：无法识别单位“{cell}”。请使用 A、mA、0.01A、W、kW 或 V，或在 read.columns 中排除该列。",
)
IMPLAUSIBLE_PEAKS = Wording(
    "{file}, row {row}: peaks of about {peak:g} {unit} aren't plausible for a point machine, and no unit is stated. "
    "Set read.{setting} to {choices}.",
    "{file} 第 {row} 行：峰值约为 {peak:g} {unit}，不符合转辙机的情况，且未注明单位。请将 read.{setting} 设为 {choices}。",
)
