"""Every note and reason for skipping that the readers give, in English and Chinese."""

from turnout_lib.notes import Note, Wording

# Why a row was skipped
NOT_DATA = Note("a title, a total or a repeated header", "标题、合计或重复的表头")
TABLE_WITHOUT_SAMPLES = Note("in a table that has no samples", "所在的表没有采样值")
TABLE_WITHOUT_TEXT = Note("in a table that has no text", "所在的表没有文本")
TABLE_WITHOUT_DATES = Note("in a table that has no dates", "所在的表没有日期")
DUPLICATE = Note("duplicate of an earlier row", "与前面的行重复")
NO_SAMPLES = Note("no samples", "没有采样值")
NO_TEXT = Note("no text", "没有文本")
NO_DATE = Note("no date", "没有日期")
NOT_A_TIME = Wording("{cell!r} is not a date and time", "“{cell}”不是日期和时间")
NOT_A_NUMBER = Wording("{cell!r} is not a number", "“{cell}”不是数字")
ONE_VALUE = Wording(
    "{cell!r} is one value, not a curve; Excel does this unless the column is set to Text",
    "“{cell}”只是一个数值，不是曲线；该列未设为文本格式时，Excel 会这样改写",
)
CUT_BY_EXCEL = Note(
    "the cell was cut at Excel's limit of 32,767 characters; export it again as CSV",
    "单元格在 Excel 的 32,767 字符上限处被截断；请重新导出为 CSV",
)
CUT_SHORT = Note("the file ends in the middle of this row", "文件在这一行中途结束")
WRONG_COUNT = Wording(
    "the count says {stated:g}, but the curve has {found:sample|samples}", "点数写的是 {stated:g}，实际有 {found} 个"
)
ONE_SAMPLE = Note("one sample is not a curve", "一个采样点不成曲线")
SAMPLE_UNPLACED = Note("a sample has no number or time", "有采样点缺少序号或时间")
SAMPLE_CLASH = Note("two different values for one sample of this curve", "这条曲线的同一采样点有两个不同的值")
TOO_LONG = Wording("over the limit of {limit} samples a curve", "超过每条曲线 {limit} 个采样点的上限")
NO_MEASUREMENTS = Note("no sample is a plausible measurement", "没有一个采样值是合理的测量值")

# Counts of what was skipped
ROWS = Wording("{count:row was|rows were} skipped", "{count} 行被跳过")
CHANNEL_CELLS = Wording("{count:channel cell was|channel cells were} left out", "{count} 个通道单元格未被采用")
DUPLICATES = Wording("{what}: duplicate of an earlier row.", "因重复，{what}。")
FOR_ONE_REASON = Wording(
    "{what}: {reason} (first: {file}, row {row}).", "{what}：{reason}（首次出现：{file} 第 {row} 行）。"
)
FOR_OTHER_REASONS = Wording("For other reasons, {what}.", "因其他原因，另有 {what}。")

# Files and columns
NOT_A_TABLE = Wording("{file} is not a table and was not read.", "{file} 不是表格，未读取。")
NOT_A_LOG = Wording("{file} is not a log and was not read.", "{file} 不是日志，未读取。")
EMPTY_FILE = Wording("{file} has no rows of data.", "{file} 没有数据行。")
COLUMNS_UNUSED = Wording(
    "The samples are read from {used!r}; the numbered columns {first!r} to {last!r} are not used.",
    "采样值取自“{used}”列；编号列“{first}”至“{last}”未使用。",
)
HEADERS_UNUSED = Wording(
    "These columns are not used: {headers}. If one should be, say what it holds in read.columns.",
    "以下各列未使用：{headers}。如需使用，请在 read.columns 中注明该列的含义。",
)
SIGNAL_UNUSED = Wording(
    "The column {header!r} is not a current or a power, and is not used.",
    "“{header}”列不是电流或功率，未使用。",
)
ENCODING_ASSUMED = Wording(
    "Text that isn't Unicode is read as {encoding}. If names look wrong, set read.encoding.",
    "非 Unicode 文本按 {encoding} 编码读取。如名称显示有误，请设置 read.encoding。",
)
NOT_UNITS = Wording(
    "The column {header!r} holds no units of measure, and is not used.", "“{header}”列不是计量单位，未使用。"
)
MERGED_CELLS = Note(
    "Rows with a channel but no turnout or time belong to the operation above them, as with merged cells.",
    "只有通道而没有道岔和时间的行，按合并单元格处理，归入上一行的动作。",
)
COLUMN_PER_THROW = Note("Each column is read as one throw.", "每一列按一次动作读取。")

# Turnouts and stations
RESPELT = Wording(
    "{count:other spelling of a turnout was|other spellings of turnouts were} merged, such as {other!r} with {name!r}.",
    "合并了道岔名称的 {count} 种其他写法，例如“{other}”并入“{name}”。",
)
SEVERAL_STATIONS = Wording(
    "There are {count} stations, so each turnout is named with its own, as in {name!r}.",
    "共有 {count} 个车站，道岔名称前均加上站名，例如“{name}”。",
)
FOLDERS_AS_STATIONS = Wording(
    "Subfolders are read as stations ({names}). If they aren't, set read.station_folders to false.",
    "子文件夹按车站读取（{names}）。如果不是车站，请将 read.station_folders 设为 false。",
)
SEVERAL_MACHINES = Wording(
    "Some turnouts have several machines, so each is named with its {header!r}.",
    "有的道岔有多台转辙机，名称后均加上“{header}”列的内容。",
)
STATION_UNCLEAR = Wording(
    "{count:turnout name|turnout names}, such as {name!r}, could belong to several stations, and went unmatched. "
    "Add a 'station' column.",
    "有 {count} 个道岔名称（如“{name}”）在多个车站都有，未作匹配。请增加“车站”列。",
)

# Times and throws
SEVERAL_OFFSETS = Wording(
    "The times have several UTC offsets; all are given at UTC{hours:+g}.",
    "时间带有多种时区偏移，已统一换算为 UTC{hours:+g}。",
)
SHARED_TIME = Wording(
    "{count:operation shares|operations share} a turnout and time with another; the rows are paired in file order.",
    "{count} 次动作的道岔和时间与其他动作相同，各行按文件中的顺序配对。",
)
REJOINED = Wording(
    "{count:operation was|operations were} joined from rows that differ a little in time, or whose direction is unreadable.",
    "{count} 次动作的各行时间略有差别或方向无法识别，已合并。",
)
INTERVAL_ASSUMED = Wording(
    "No sampling interval is stated: {ms:g} ms is assumed. Set read.interval_s if not.",
    "未注明采样间隔，按 {ms:g} 毫秒处理。如有不符，请设置 read.interval_s。",
)
TEMPERATURE_UNREAD = Wording(
    "{count:temperature is|temperatures are} implausible in degrees Celsius, and left empty (first: {cell!r}).",
    "{count} 个温度值（如“{cell}”）不是合理的摄氏温度，已留空。",
)

# Samples and channels
CHANNEL_UNNAMED = Note(
    "No channel or unit is named, so samples are used as they stand. Set read.channel to name one.",
    "未注明通道或单位，采样值按原样使用。可用 read.channel 指定通道。",
)
POWER_NOT_DIVIDED = Note(
    "The header says to divide by 100. That is done for currents; power is read as watts.",
    "表头注明除以 100。电流已照此换算；功率按瓦读取。",
)
IMPLAUSIBLE_SAMPLES = Wording(
    "{count:sample is|samples are} implausible, and treated as missing "
    "(first: {value:g}, sample {sample} of {file}, row {row}).",
    "{count} 个采样值不是合理的测量值，按缺失处理（首次出现：{file} 第 {row} 行第 {sample} 点，值为 {value:g}）。",
)
SIGN_REVERSED = Wording(
    "{count:channel record is|channel records are} negative, as where the sign shows the direction; the sign was reversed.",
    "{count} 条通道记录为负值（符号常表示转动方向），已取反。",
)
CHANNELS_UNCHECKED = Wording(
    "Other channels ({channels}) are read and kept, but faults are found on current, power and voltage only.",
    "其他通道（{channels}）已读取并保留，但故障判断只依据电流、功率和电压。",
)
GAPS_BRIDGED = Wording(
    "{count:channel record|channel records} had gaps of up to {widest} samples, which were bridged.",
    "{count} 条通道记录有不超过 {widest} 个点的缺口，已插值补齐。",
)
GAPS_LEFT = Wording(
    "{count:channel record has|channel records have} long gaps or an early end, which are left empty.",
    "{count} 条通道记录缺口较长或提前结束，缺失部分留空。",
)
PADDED = Wording(
    "{count:channel record was|channel records were} padded with the last value.",
    "{count} 条通道记录已用末值补齐长度。",
)
CHANNELS_LACKING = Wording(
    "{count:operation lacks|operations lack} one or more of the channels {channels}; these are left empty.",
    "{count} 次动作缺少通道 {channels} 中的一个或多个，已留空。",
)
ALL_ZERO = Wording(
    "{count:operation is|operations are} zero throughout, as in an open circuit, and kept.",
    "{count} 次动作全程为零（如电路断开），已保留。",
)

# Labels
LABELS_BY_MINUTE = Wording(
    "The times in {file} have no seconds, so they are matched by the minute.", "{file} 中的时间没有秒，按分钟匹配。"
)
LABELS_SHARED = Wording(
    "{count} operations can't be told from another by the columns of {file}. Its rows for them agree, so all are labelled.",
    "按 {file} 的各列，有 {count} 次动作无法与其他动作区分。对应各行的标签一致，已全部标注。",
)
LABELS_UNMATCHED = Wording(
    "{count:label matches|labels match} nothing in the data (first: {file}, row {row}).",
    "{count} 个标签在数据中没有对应项（首次出现：{file} 第 {row} 行）。",
)

# Maintenance
KIND_UNKNOWN = Wording(
    "{count:row names|rows name} work other than greased, adjusted, replaced, tested, disused or reference (first: {cell!r}). "
    "That counts as a plain visit.",
    "{count} 条作业（如“{cell}”）不属于涂油、调整、更换、试验、停用或重设基准，按一般维修处理。",
)
UNTIL_UNREAD = Wording(
    "{file}, row {row}: {cell!r} is not a time after the visit began, so its end is left open.",
    "{file} 第 {row} 行：“{cell}”不是晚于作业开始的时间，结束时间已留空。",
)
VISITS_TO_ALL = Wording(
    "{count:row names|rows name} no turnout, which means a visit to all.",
    "{count} 行未注明道岔，按对所有道岔的维修处理。",
)
VISITS_UNMATCHED = Wording(
    "Maintenance is listed for {count:turnout that has|turnouts that have} no throws, such as {name}.",
    "维修记录中有 {count} 组道岔没有动作记录，例如 {name}。",
)

# Remarks on a file other than the main one
IN_HISTORY = Wording("History: {remark}", "历史数据：{remark}")
IN_MAINTENANCE = Wording("Maintenance: {remark}", "维修记录：{remark}")
