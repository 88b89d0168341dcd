//! The Chinese words that are read.

use crate::locale::words::{Sense, Words};

pub(in crate::locale) const WORDS: Words = Words {
    senses: &[
        (
            Sense::NoValue,
            "未知, 不详, 未提供, 未提及, 暂无数据, 无数据, 未注明, 未填写, 未说明, 未标注, 未披露, 未给出, 不适用",
        ),
        (Sense::Withheld, "面议, 待定, 保密, 未公开, 未公布, 没写"),
        (Sense::Absent, "无, 無, 暂无, 没有"),
        (Sense::Yes, "是, 是的, 有, 有的, 对, 对的, 對, 真, 正确, 存在"),
        (Sense::No, "否, 不是, 没有, 沒有, 不对, 不對, 假, 不, 不正确, 错, 错误, 没, 不存在"),
        (
            Sense::Container,
            "结果, 結果, 答案, 回答, 回复, 答复, 数据, 數據, 输出, 輸出, 返回, 返回值, 响应, 内容, 信息, 资料, \
             对象, 参数, 列表, 清单, 数组, 记录, 详情, 明细, 结论, 正文, 字段, 元数据, 实体",
        ),
        (Sense::Outcome, "结果, 結果, 答案, 回答, 输出, 輸出, 数据, 數據"),
        (
            Sense::Qualifier,
            "最终, 最後, 最后, 提取, 抽取, 解析, 识别, 查询, 分析, 结构化, 所有, 全部, 正式, 判断, 判定, 预测, \
             审批, 审核, 评估, 计算, 检测, 统计, 处理, 如下, 的, 基本, 详细, 个人, 关键",
        ),
        (
            Sense::Items,
            "条目, 项目, 名称, 名字, 名单, 关键词, 关键字, 标签, 实体, 类别, 分类, 人员, 人物, 用户, 客户, 公司, 商品, \
             产品, 订单, 城市, 地点, 事件, 任务, 步骤, 问题, 要点, 数字, 数值, 水果, 蔬菜, 食材, 食物, 菜品, 动物, \
             植物, 颜色, 国家, 省份, 景点, 书籍, 图书, 电影, 歌曲, 员工, 学生, 作者, 姓名, 人名, 地名, 机构, 企业, \
             品牌, 技能, 爱好, 语言, 单词, 词语, 词汇, 主题, 话题, 标题, 症状, 药品, 材料, 物品, 文件, 链接, 嘉宾, \
             课程, 个人, 书目, 书单, 作品, 建议, 药物, 宠物, 单位, 学校, 大学, 医院, 医生, 患者, 疾病, 酒店, 餐厅, \
             店铺, 门店, 房源, 职位, 岗位, 部门, 成员, 团队, 球队, 球员, 演员, 角色, 导演, 歌手, 专辑, 游戏, 软件, \
             工具, 设备, 配件, 车辆, 车型, 航班, 车次, 路线, 站点, 地区, 地址, 日期, 时间, 新闻, 文章, 论文, 诗句, \
             成语, 句子, 段落, 章节, 条款, 合同, 发票, 账单, 交易, 股票, 基金, 风险, 优点, 缺点, 特点, 功能, 需求, \
             措施, 方案, 观点, 评论, 活动, 会议, 日程, 事项, 待办, 菜单, 美食, 饮料, 配料, 原料, 成分, 元素, 指标, \
             邮箱, 电话, 联系人, 供应商, 目的地, 排名, 排行, 排行榜, 书名, 质数",
        ),
        (
            Sense::Chosen,
            "推荐, 主要, 热门, 相关, 精选, 关键, 匹配, 参会, 获奖, 入选, 中标, 常见, 必备, 核心, 重要, 重点, 著名, \
             知名, 特色, 经典, 所需, 涉及, 提到, 命名, 旅游, 过敏, 编程, 专业, 购物, 采购, 招聘, 工作, 学习, 阅读, \
             运动, 音乐, 技术, 操作, 制作, 烹饪, 投标, 上市, 合作, 参赛, 参与, 出席, 在售, 畅销, 兴趣, 临床, 治疗, \
             改进, 一线, 中国, 全国, 国内",
        ),
        (Sense::Report, "合同, 协议"),
        (Sense::Class, "分类, 类别, 类型, 标签, 情感, 倾向, 意图, 等级, 级别, 状态"),
        (Sense::Aside, "错误, 示例, 例子, 样例, 范例, 反例, 草稿, 初稿, 草案, 模板, 格式"),
        (Sense::Reasoning, "思考, 思维, 思路, 推理, 想法, 独白"),
        (Sense::Formatting, "注, 注意, 提示, 备注, 成功"),
        (Sense::Source, "输入, 原始, 原文, 给定, 已知, 请求, 选项"),
        (Sense::Format, "格式, 模板"),
        (Sense::Final, "最终, 正式"),
        (Sense::Conclusion, "所以, 因此, 因而, 综上, 综上所述"),
        (Sense::Bound, "以上, 以下, 以内, 起, 至少, 至多"),
        (
            Sense::Correction,
            "更正, 订正, 修正, 纠正, 改为, 改成, 应为, 应是, 应该, 其实, 实为, 实际为, 实际是, 实际上, 不对, \
             写错了, 抱歉",
        ),
        (Sense::SecondThought, "或, 也可能, 也可以, 也许, 另一, 其实, 不对, 等等, 抱歉, 更正"),
        (Sense::Alternative, "方案, 选项"),
        (Sense::Retraction, "不对, 等等, 等一下, 写错了, 看错了, 才怪"),
        (
            Sense::Withdrawal,
            "以上是草稿, 以上为草稿, 以上作废, 以上有误, 上面错了, 上面有误, 请忽略以上, 请忽略上",
        ),
        (
            Sense::Conversion,
            "已换算, 已折算, 已转换, 已转为, 换算为, 换算成, 换算后, 折算为, 折算成, 转换为, 转换成",
        ),
        (Sense::Plan, "需要换算, 需要转换, 需要乘, 需要除, 先换算"),
        (Sense::Caveat, "不, 未, 没, 无, 如, 若, 是否, 自行, 使用, 请, 以下, 后续, 才, 还需, 仍需, 您, 你"),
        (Sense::Offer, "如需, 如果需要, 如果你需要, 如果您需要, 若需"),
        (Sense::Negation, "不, 未, 没, 没有, 需, 需要, 请, 应, 可, 可以, 待"),
        (Sense::Denial, "不, 并非, 而非, 不应, 不该, 不应该, 不能, 不可能, 不要, 无法"),
        (Sense::Stating, "是, 输出, 返回, 给出"),
        (Sense::Instance, "形如"),
        (Sense::Example, "例如, 比如, 示例, 类似, 示例如下, 格式如下"),
        (Sense::Request, "请提供, 请发, 请把, 请将, 请告诉, 请补充, 请输入, 麻烦, 没有收到"),
        (Sense::Continuation, "其他, 其它, 补充, 额外"),
        (Sense::Fraction, "小数形式, 小数表示, 用小数, 以小数, 千分之, 万分之"),
        (Sense::Whole, "总价, 总额, 总计, 合计"),
        (Sense::Each, "单价, 单件, 人均"),
        (Sense::Period, "周期, 口径"),
        (Sense::Shortened, "截断"),
        (Sense::Annotation, "备注, 说明, 原因, 来源, 依据, 状态"),
        (Sense::OtherSystem, "英制, 美制, 市制"),
        (Sense::Reply, "回答, 答案, 答复, 回复"),
        (Sense::Solution, "结果, 結果, 输出, 輸出"),
        (Sense::Begin, "开始"),
        (Sense::End, "结束, 完毕, 完成"),
        (
            Sense::More,
            "省略, 从略, 其余, 等等, 类推, 更多, 还有, 类似, 同上, 同理, 未列, 仅列, 只列, 诸如, 未完, 待续, 照此, 不一而足",
        ),
        (
            Sense::Link,
            "是, 为, 有, 等于, 即, 就是, 我, 我们, 给, 给出, 给予, 打, 评, 评为, 定为, 会, 认为, 觉得, \
             应该, 应, 它, 其, 这, 该, 此, 本, 个, 条, 的, 了, 整, 在, 位于, 答, 好的",
        ),
        (Sense::Unit, "单位, 單位, 币种, 幣種, 币别, 货币, 量纲, 量级, 数量级, 倍数, 倍率"),
        (Sense::Currency, "币种, 幣種, 币别, 货币"),
        (Sense::UnitQualifier, "金额, 计量, 计价, 代码, 类型, 符号"),
        (Sense::Factor, "系数, 因子, 乘数, 除数, 倍数, 倍率, 换算比例, 乘以, 除以"),
        (Sense::Overall, "综合, 总体, 整体, 一共, 总共, 共计, 合计, 他, 她, 现在, 目前, 码, 号码, 地址"),
        (Sense::FactorQualifier, "比例"),
        (Sense::Scaling, "换算, 折算, 缩放, 放大, 缩小, 换算比例"),
        (Sense::Multiple, "倍, 翻倍, 折合, 比例, 比率"),
        (Sense::Exponent, "幂, 幂次, 次方"),
        (Sense::DecimalPlaces, "小数位, 小数位数"),
        (Sense::Failure, "错误, 错误信息, 报错"),
        (Sense::Division, "除数, 除以"),
        (Sense::Applied, "已"),
        (Sense::Needless, "无需, 无须, 不需, 不用, 不必, 不要"),
        (Sense::Figure, "数字, 数值, 金额"),
        (
            Sense::Remark,
            "约, 估, 净, 总, 共, 实, 均, 低, 贵, 大, 小, 多, 少, 快, 慢, 轻, 新, 旧, 略, 度, 冷, 热, 涨, 跌, 降, 增",
        ),
        (Sense::Negative, "零下, 地下, 负, 负数, 负值, 负增长"),
        (Sense::Doubt, "假设, 也许, 可能, 大概, 初步, 暂定"),
        (Sense::Placeholder, "占位, 占位符, 占位值, 示例值, 虚构, 编造, 随便填的"),
        (Sense::Supposition, "假如, 假使, 要是, 倘若"),
        (Sense::Condition, "如果, 假如, 假设, 若, 要是, 除非"),
        (
            Sense::Answering,
            "没错, 看错, 记错, 理解错, 要打, 要评, 要给, 要我, 非要, 一定要, 我来, 是我, 让我, 问我, 满分",
        ),
        (Sense::Preposition, "按, 对于, 至于, 在, 除, 从, 当, 第, 仅, 加上, 算上, 有人, 听说, 传闻"),
        (
            Sense::Discourse,
            "根据, 依据, 据悉, 据了解, 据报道, 据此, 原文, 文中, 文本, 合同, 信息, 描述, 内容, 可知, 可见, 来看, 看来, \
             来说, 而言, 总之, 总结, 评价, 综合, 另外, 此外, 同时, 其中, 但是, 然而, 当然, 最后, 经查, 经核, 经确认, \
             经过, 图片, 这, 该, 约定, 对的, 您, 你, 经计算, 嗯, 嗨, 哦, 啊, 谢, 明白, 收到, 可以",
        ),
        (Sense::BackReference, "是, 这是, 那是, 已, 现已, 但已, 但现在, 但这, 但那"),
        (
            Sense::Settled,
            "含, 包, 付, 确认, 核实, 约定, 合同, 原文, 根据, 计算, 最终, 最新, 很, 较, 挺, 合理, 一部, 一家, 一款, \
             一本, 好, 不错, 我",
        ),
        (Sense::UnitCue, "以, 按, 每, 均为, 均是, 都是, 以上为, 以上是, 以下为, 金额为, 金额是"),
        (Sense::TypeName, "字符串, 文本, 数字, 数值, 整数, 小数, 浮点数, 布尔, 布尔值, 数组, 对象, 某某"),
    ],
    scales: SCALES,
};

/// Each scale word and its power of ten, longest first.
pub(crate) const SCALES: &[(&str, i64)] = &[
    ("万亿", 12),
    ("千亿", 11),
    ("百亿", 10),
    ("十亿", 9),
    ("千万", 7),
    ("百万", 6),
    ("十万", 5),
    ("亿", 8),
    ("億", 8),
    ("万", 4),
    ("萬", 4),
    ("千", 3),
    ("百", 2),
];

/// The last characters of the words that say what a figure is an amount of: 库存, 上限, 原价, 扣除.
pub(in crate::locale) const AMOUNT_ENDINGS: &str =
    "数量价格额费金薪资款本入出租利润税值存积重长宽高深程离口限号码分奖补贴券账债扣除含付收加减满第年月";

/// Before a unit's character, these make another unit: 美分, 华里.
pub(crate) const UNIT_PREFIXES: [char; 12] =
    ['美', '英', '欧', '日', '港', '华', '市', '公', '毫', '微', '纳', '兆'];

/// A word with one of these is no unit's name. Line by line, they tell how sure a figure is, where it is from,
/// what it covers, how it compares, what kind of value it is, what it is of, and which place it is for.
/// The rest are other common characters. Those that spell foreign names, as in 卢比, are left out.
pub(crate) const REMARK_CHARACTERS: &str = "\
    约估预测推算概略准精确实真待暂拟疑似可或未不无非没否已仅只是为有的了即这该此在应需等评\
    原源据官参见引摘报告表图文注释说查核验证记录统调研闻\
    含括全总共合均净毛另附额外免折优惠扣补续首尾单双每各整取舍余剩累部得\
    最高低大小多少很较偏超近同相上下前后新旧现今去当历增减涨跌降快慢轻贵便宜好差满空正常\
    必选填默认示样固浮型字段类级态本项名称义\
    房物业水电气网车路运邮票餐油货品店售卖买购销订交缴退还押保成产营收支工薪人口身体容速温湿压率度耗配装\
    国省市区县镇乡城州京海江河湖山岛东南西北中圳都庆汉沙厦肥宁阳\
    地动学行发生到主来开用理机会制事于性心道定家出自建政民进起情教作想化者务信流过议员任变直回受强声明场造然\
    感反指意势传决导命集对器向着老观风领设求改形权结看服办师察带通转走内经管治使能提游论队处清难属职书害演线\
    热题活院规接解望团联料助放所案创修防展要问知关境思专材复例征紧判密太药谈急严术影编争先习息围劳极备功质居\
    视故愿细维审协客失住止局请种话商写社律计期突责负消考监置试觉医致以衣远室病依航抵足讲连随被技间组委别举旅\
    果采范赛模终持独答广施言语户如食养护效园临断具做移给继红系响育供至策执农村显介稳完善排授误财序状再读险及\
    损占就适追深透久往才换留归避史良划校筑域资益识离其从也促讨贸竞将遍招遇永缺切操彩登趋途简入边屋假早晚坏错\
    旺淡忙闲初末暖寒晴雨阴卧寓础频脉剂静玉麦稻左右页儿童顺";

/// After 零, these make a word that is no zero: 零件.
pub(crate) const AFTER_ZERO_IN_WORDS: [char; 5] = ['件', '部', '配', '售', '食'];
/// Before 移, these say where a decimal point goes.
pub(crate) const POINT_MOVES: [char; 4] = ['左', '右', '前', '后'];

/// These end in 略 and do not mean "omitted".
pub(crate) const NOT_OMISSIONS: [&str; 5] = ["战略", "策略", "攻略", "谋略", "侵略"];

/// A stretch with one of these says something, and is more than a name: adverbs, verbs and words of judgement.
pub(crate) const PREDICATE_SIGNS: &str =
    "很挺太真超蛮颇较常不没也都还就是有了吧呀好棒赞差坏烂贵美值意荐般行错喜爱垃彩";

/// These end a phrase for a time or a case.
pub(crate) const POSTPOSITIONS: [char; 11] =
    ['下', '时', '前', '后', '间', '年', '月', '天', '季', '期', '次'];

/// After a span of time, these name a sum for that span: 年薪, 日结. 季付 only says when it is paid.
pub(crate) const PERIODIC_NOUNS: &str = "薪资工包结租费";

/// The last characters of the words for a sum of money: 押金, 物业费.
pub(crate) const SUM_ENDINGS: &str = "金费款价租薪税";

/// What a marker's name starts with where it opens, and ends in where it closes: 以下为草稿, 草稿完.
pub(crate) const MARKER_OPENINGS: [&str; 4] = ["以下为", "以下是", "下面是", "进入"];
pub(crate) const MARKER_ENDINGS: [&str; 6] = ["结束", "完毕", "到此为止", "完", "毕", "止"];

/// What may stand before a field's name to point at the answer.
pub(crate) const POINTERS: [&str; 5] = ["上面", "以上", "上述", "前面", "刚才"];
