//! The other names that a model gives to common fields and types, most often by translating them.

use std::collections::HashMap;
use std::sync::LazyLock;

/// Commas part the things, and spaces the names of one. Each is in lower case, with nothing between its words.
const NAMES: &str = "\
    name 姓名 名字 名称, title heading headline 标题 题目 书名, author writer writtenby 作者, director dir 导演 执导, age yearsold 年龄 年纪 岁数, gender sex 性别, \
    email mail 电邮 邮箱 邮件 电子邮箱 电子邮件, phone tel telephone mobile cell cellphone contactnumber 联系方式 电话 手机 手机号 联系电话 电话号码, \
    address addr 地址 住址, city town 城市, province 省份, country nation 国家, zip zipcode postcode postalcode 邮编, \
    birthday birthdate dateofbirth dob 生日 出生日期, date 日期, time 时间, year 年份, deadline duedate 截止日期, \
    company employer firm 公司, staff employees headcount 员工 员工数 员工人数, occupation job profession 职业, \
    salary wage 薪资 工资 薪水, rent 租金 房租, deposit 押金 保证金, price cost 价格 售价, amount 金额, total 总计 合计, \
    discount 折扣, tax 税额, revenue turnover 营收 营业收入, profit 利润, quantity qty 数量, stock inventory 库存, \
    weight 重量 体重, height 身高 高度, area 面积, population 人口, color colour 颜色, brand 品牌, category 类别 分类, \
    rating score 评分 得分, description desc 描述, summary abstract 摘要, tags labels 标签, keywords 关键词, \
    url link website 网址 链接, publisher 出版社, pages 页数, priority 优先级, assignee 负责人, \
    film movie 电影 影片, book 书籍 图书, person 人物, user 用户, customer client 客户, tenant lodger 租客, student 学生, \
    employee 员工, patient 患者, contact 联系人, product goods 商品 产品, order 订单, invoice 发票, contract 合同, lease 租赁 租约 租赁合同, \
    job position 职位 岗位, resume cv 简历, hotel 酒店, restaurant 餐厅, recipe 菜谱 食谱, event 事件 活动, task 任务, \
    article 文章, review 评论, song track 歌曲, pet 宠物, car vehicle 车辆, flight 航班, weather 天气, ticket 工单";

/// The names that mean the same as this one, and the name itself if it has any.
pub(crate) fn synonyms(name: &str) -> impl Iterator<Item = &'static str> + use<> {
    static GROUPS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
        let mut groups = HashMap::<_, Vec<_>>::new();
        for names in NAMES.split(',').map(str::split_whitespace) {
            names.clone().for_each(|name| groups.entry(name).or_default().extend(names.clone()));
        }
        groups
    });
    GROUPS.get(name).into_iter().flatten().copied()
}
