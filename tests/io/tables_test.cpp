#include <algorithm>
#include <ctime>
#include <numeric>
#include <random>

#include "io/series/times.hpp"
#include "tests/io/examples.hpp"

namespace sketchwarp::testing {
namespace {

TEST_CASE("a table with a series a row is read as people save it") {
    const std::string expected = "cat:1.5 2; dog:3 -4";
    check_reads({
        {"a.csv", "cat,1.5,2\ndog,3,-4\n", expected},
        {"a.csv", "\xef\xbb\xbfMy data, 2024;;\r\n;;\r\nLABEL;T1;T2\r\ncat;1,5;2\r\n;;\r\ndog;3;-4", expected},
        {"a.csv", "cat\t1,5\t2\rdog\t3\t-4\r", expected},
        {"a.csv", "\"cat\",\"1,5\",\"2\",\n\"dog\", 3, -4,\n", expected},
        {"a.csv", "Exported,2024\n# note, in words\nt1,t2,Class\ns,s,\n1.5,2,cat\n3,-4,dog\n", expected},
        {"a.csv", ",0,1,label\n0,1.5,2,cat\n1,3,-4,dog\n", expected},
        {"a.csv", "id,label,t10,t9,remark\n7,cat,2,1.5,ok\n8,dog,-4,3,ok\n", expected},
        {"a.csv", "subject,label,t1,t2\n7,cat,1.5,2\n7,dog,3,-4\n", expected},
        {"a.csv", "label,400,410\ncat,1.5,2\ndog,3,-4\n", expected},
        {"a.csv", "1.5,2,cat\n3,-4,dog\n", expected},
        {"a.csv", "a,b,species\n1.5,2,cat\n3,-4,dog\n", expected, last},
        {"a.csv", "\"a \"\"b\"\",\nc\",1,2\n'=x,3\n", "a \"b\",\nc:1 2; =x:3"},
    });
}

TEST_CASE("the label column of bare numbers is named, or asked for") {
    check_reads({
        {"a_TRAIN.tsv", "1\t5\t6\n1.0\t7\tNaN\n1.0000000e+00\t8\t9\n", "1:5 6; 1:7; 1:8 9"},
        {"a_TEST", "   2.0e+00  -5.0e-01   6\n  -0.0  7  8\n", "2:-0.5 6; 0:7 8"},
        {"a_TRAIN.csv", "1,2,3\n", "3:1 2", last},
        {"a.csv", "1,2,3\n4,5\n", "1:2 3; 4:5", first},
        {"a.csv", "1,2,3,\n4,5,\n", "3:1 2; 5:4", last},
        {"a.csv", "10,200,3,44,5,66,777,8,9999,1\n", ":10 200 3 44 5 66 777 8 9999 1", none},
        {"a.csv", " 1, 2, 3, 4, 9\n", "9:1/2 3/4", {.label_column = LabelColumn::last, .dimensions = 2}},
        {"a.csv", "12345678901234567890,1\n12345678901234567891,2\n", "12345678901234567890:1; 12345678901234567891:2",
         first},
    });
    check_refusals({
        {"a.csv", "1,2,3\n4,5,6\n", "--label-column first, last or none"},
        {"X_train.csv", "1,2,3\n", "--label-column"},
        {"a.csv", "V1,V2,V3\n1,2,3\n", "--label-column"},
        {"a.csv", "a,b,remark\n1,2,ok\n", "the last column, 'remark', is text"},
        {"a.csv", "a,1,2,3\n", "not whole points of 2 dimensions", {.dimensions = 2}},
    });
}

TEST_CASE("a table with a point a row is read") {
    check_reads({
        {"a.csv", "id,label,x,y,stroke\n1,a,1,2,0\n1,a,3,4,0\n1,a,5,6,1\n2,b,7,8,0\n", "a:1/2 3/4|5/6; b:7/8"},
        {"a.csv", "Y;X;Stroke;ID\n2;1;1;p\n4;3;0;p\n6;5;1;p\n", ":1/2 3/4|5/6"},
        {"a.csv", "id,time,value,label\n1,0,5,a\n1,1,6,\n2,0,7,b\n", "a:5 6; b:7"},
        {"a.csv", "1\n2\n\n3\n", ":1 2 3"},
        {"a.csv", "Heart rate\n61\n62\n", ":61 62"},
        {"a.csv", "Day,Level\n2024-01-30,5\n2024-01-31,6\n", ":5 6"},
        {"a.csv", "ax,ay\n1,2\n3,4\n", ":1/2 3/4"},
        {"a.csv", "1,2\n3,4\n", ":1/2 3/4", {.dimensions = 2}},
    });
}

TEST_CASE("a faulty or ambiguous table is refused, with its line") {
    check_refusals({
        {"a.csv", "a,1,2\nb,--1,2\n", "'--1' in column 2 is not a number"},
        {"a.csv", "a,1,2\nb,1,oops\n", "a.csv:2: 'oops' in column 3 is not a number"},
        {"a.csv", "ax,ay\n#DIV/0!,2\n3,4\n", "a.csv:2: '#DIV/0!' in column 'ax'"},
        {"a.csv", "date,value\n2024-01-30,n/a\n2024-01-31,6\n", "a.csv:2: series 0 has a NaN"},
        {"a.csv", "a\t1,234\t5\nb\t6\t7\n", "a.csv:1: '1,234' may be a decimal or thousands"},
        {"a.csv", "value\n1,5\n2,5\n", "if the commas mark decimals"},
        {"a.csv", "a\t1,234\nb\t6\n", "may be a decimal or thousands", {.limit = 1}},
        {"a.csv", "label,t1\na,1\nb,2,5\n", "a.csv:3: the row has 3 cells, but the table has 2 columns"},
        {"a.csv", "a,1,2\nb,3,4\nc,5", "a.csv:3: the file is truncated"},
        {"a.csv", "a,1,2\nb,3,4\nTotal,4,6\n", "a.csv:3: the last row is a total"},
        {"a.csv", "a,1,2\n\"b,3,4\n", "a.csv:2: a quote is never closed"},
        {"a.csv", "label,t1,t2\n", "holds no rows of numbers"},
        {"a.csv", "id,x,y\n1,0,0\n2,0,0\n1,0,0\n", "a.csv:4: id '1' comes again"},
        {"a.csv", "id,label,x,y\n1,a,0,0\n1,b,0,0\n", "a.csv:3: id '1' has the label 'b' here and 'a' above"},
        {"a.csv", "id,x,y\n1,0,0\n1,0", "a.csv:3: the row stops before its last coordinate"},
        {"a.csv",
         {"\xff\xfe"
          "1\0,\0"
          "2\0",
          8},
         "is not UTF-8 text"},
    });
}

TEST_CASE("a clock is known by the words of its name") {
    const std::string name =
        GENERATE("timestamp_ms", "Timestamp (ns)", "ts", "epoch (ms)", "elapsed (s)", "TIME [s]", "t", "t_ms",
                 "seconds_elapsed", "SampleTimeFine", "unixtime", "Frame No.", "timepoint");
    check_reads({{"a.csv", "id," + name + ",v\na,1000,1\na,1100,2\nb,9000,1\nb,9100,2\n", ":1 2; :1 2"}});
}

TEST_CASE("an id is known by the words of its name") {
    const std::string name =
        GENERATE("recording_id", "Recording ID", "recordingId", "RECORDINGID", "series", "ts_id", "uuid");
    check_reads({{"a.csv", name + ",time,v,Class Name\n1,0,5,a\n2,0,7,a\n1,1,6,a\n2,1,8,a\n", "a:5 6; a:7 8"}});
}

TEST_CASE("every column that is measured is a channel, and no other") {
    check_reads({
        {"a.csv", "time,T,RH\n0,20,50\n1,21,40\n", ":20/50 21/40"},
        {"a.csv", "Date,Index,Volume\n2024-01-01,1,50\n2024-01-02,2,40\n", ":1/50 2/40"},
        {"a.csv", "date,steps,Step Count,signal\n2024-01-01,1,2,3\n2024-01-02,4,5,6\n", ":1/2/3 4/5/6"},
        {"a.csv", "time,z,y,x,w\n0,1,2,3,4\n1,5,6,7,8\n", ":3/2/1/4 7/6/5/8"},
        {"a.csv",
         "epoch (ms),time (01:00),elapsed (s),v\n1547219408431,2019-01-11T16:10:08.431,0,1\n"
         "1547219408511,2019-01-11T16:10:08.511,0.08,2\n",
         ":1 2"},
        {"a.csv", "id,age,v\na,30,1\na,30,2\nb,70,1\nb,70,2\n", ":1 2; :1 2"},
        {"a.csv", "id,age,v\na,30,1\na,,2\nb,70,1\nb,,2\n", ":1 2; :1 2"},
        {"a.csv", "id,u,v\na,3,1\na,3,2\nb,7,1\nb,8,2\n", ":3/1 3/2; :7/1 8/2"},
        {"a.csv", "id,v\na,1\na,1\nb,2\nb,2\n", ":1 1; :2 2"},
        {"a.csv", ",Unnamed: 0.1,Unnamed: 0,index,time,entry_id,#,v\n0,5,5,5,1,1,1,1\n1,6,6,9,2,2,3,2\n", ":1 2"},
        {"a.csv", "x,y\n1,5\n2,5\n", ":1/5 2/5"},
        {"a.csv", "time,v,event,spare,w\n0,1,,,3\n1,2,start,,4\n", ":1/3 2/4"},
        {"a.csv", "time,RECORD,v\n0,1,0\n1,2,1\n2,3,0\n3,4,1\n4,5,0\n5,6,1\n6,7,0\n7,8,1\n8,9,0\n",
         ":0 1 0 1 0 1 0 1 0"},
        {"a.csv", "subject,trial,t,v\n1,1,0,1\n1,1,1,2\n1,2,0,3\n1,2,1,4\n2,1,0,5\n2,1,1,6\n", ":1 2; :3 4; :5 6"},
        {"a.csv", "acc_x,acc_y,label\n1,2,a\n3,4,a\n5,6,b\n7,8,b\n", "a:1/2 3/4; b:5/6 7/8"},
        {"a.csv", "label,x2,y2,x1,y1\na,3,4,1,2\n", "a:1/2 3/4"},
    });
    check_refusals({
        {"a.csv", "date,sleep time,v\n2024-01-01,8,1\n2024-01-02,6,2\n", "are named like clocks, but disagree"},
        {"a.csv", "T,RH\n21,50\n20,40\n", "a.csv:3: 'T' runs backwards"},
        {"a.csv", "when,v\n1700000000,1\n1700000060,2\n", "'when' only rises"},
        {"a.csv", "time,u,v\n0,1,\"1,234.5\"\n1,2,\"1,300.5\"\n", "a.csv:2: '1,234.5' in column 'v' is not a number"},
        {"a.csv", "time,u,v\n0,1,3 kg\n1,2,4 kg\n", "a.csv:2: '3 kg' in column 'v' is not a number"},
        {"a.csv", "id,label,category,v\n1,a,b,2\n", "choose with --label-column"},
        {"a.csv", "id,time,v\n1,0,5\n2,1,6\n", "--id-column"},
        {"a.csv", "time,label,s1,s2\n0,a,1,2\n1,a,3,4\n", "--rows points or series"},
        {"a.csv", "id,u,v\na,1,2\nb,3,4\na,5,6\n", "a.csv:4: id 'a' comes again"},
    });
}

TEST_CASE("options overrule the names of columns") {
    const std::string table =
        "who,n,\"Speed, mean (m/s)\",lap time,sport\np,1,5,8,run\np,0,6,7,run\nq,0,7,9,row\nq,1,8,9,row\n";
    check_reads({
        {"a.csv", table, "run:7/6 8/5; row:9/7 9/8",
         with({{"id_column", "WHO"},
               {"time_column", "n"},
               {"label_column", "sport"},
               {"channels", "lap_time,Speed, mean (m/s)"}})},
        {"a.csv", table, ":5 6 7 8", with({{"time_column", "none"}, {"channels", "speed mean"}})},
        {"a.csv", table, ":5 6 7 8", with({{"time_column", "none"}, {"channels", "Speed, mean"}})},
        {"a.csv", "T,RH\n21,50\n20,40\n", ":21/50 20/40", with({{"time_column", "none"}})},
        {"a.csv", "id,time,v\n1,0,5\n2,1,6\n", ":5 6", with({{"id_column", "none"}})},
        {"a.csv", "time,target\n0,5\n1,6\n", ":5 6", with({{"channels", "target"}})},
        {"a.csv", "id,label,v\n1,a,1\n1,a,2\n1,b,3\n", "a:1 2; b:3", with({{"id_column", "id,label"}})},
        {"a.csv", "id,label,v\n1,a,1\n1,a,2\n1,b,3\n", ":1 2 3", none},
        {"a.csv", "7,1,5,6\n7,0,3,4\n", "7:3/4 5/6", with({{"label_column", "1"}, {"time_column", "2"}})},
        {"a.csv", "time,label,s1,s2\n0,a,1,2\n1,a,3,4\n", "a:1 2; a:3 4", with({{"rows", "series"}})},
        {"a.csv", "time,label,s1,s2\n0,a,1,2\n1,a,3,4\n", "a:1/2 3/4", with({{"rows", "points"}})},
    });
    check_refusals({
        {"a.csv", table, "--id-column names a column that is not among 'who', 'n'", with({{"id_column", "what"}})},
        {"a.csv", "time,u,v\n0,1,2\n", "not among 'u', 'v'", with({{"channels", "w"}})},
    });
}

TEST_CASE("a melted table has a channel for each name") {
    const std::string by_channel = "id,time,channel,value\na,0,u,1\na,1,u,2\na,1,v,4\na,0,v,3\nb,0,v,7\nb,0,u,5\n";
    check_reads({
        {"a.csv", by_channel, ":1/3 2/4; :5/7"},
        {"a.csv", by_channel, ":3 4; :7", with({{"channels", "v"}})},
        {"a.csv", "id,variable,value\na,u,1\na,v,3\na,u,2\na,v,4\n", ":1/3 2/4"},
        {"a.csv", "time,sensor,p,q\n0,s,1,2\n0,t,3,4\n1,s,5,6\n1,t,7,8\n", ":1/2/3/4 5/6/7/8"},
        {"a.csv", "time,kind,value\n0,u,0\n1,v,5\n4,u,8\n4,v,6\n", ":0/5 2/5 8/6", interpolate},
        {"a.csv", "time,what,value\n0,u,1\n0,v,3\n1,u,2\n1,v,4\n", ":1/3 2/4", with({{"channel_column", "what"}})},
    });
    check_refusals({
        {"a.csv", "time,what,value\n0,u,1\n0,v,3\n1,u,2\n1,v,4\n", "times come again with another 'what'"},
        {"a.csv", "date,store,sales\n2024-01-01,1,5\n2024-01-01,2,6\n2024-01-02,1,7\n2024-01-02,2,8\n",
         "another 'store'"},
        {"a.csv", "time,kind,value\n0,u,0\n0,v,5\n1,v,6\n4,u,8\n4,v,7\n",
         "a.csv:4: series 0 has a NaN or a missing value at position 1 of 'u'"},
    });
}

TEST_CASE("rows are put in time order, and gaps are filled by time") {
    check_reads({
        {"a.csv", "id,date,v\na,2024-01-01,1\na,2024-01-02,2\nb,2024-01-02,2\nb,2024-01-01,1\n", ":1 2; :1 2"},
        {"a.csv", "time,v\n1,1\n3,3\n5,5\n2,2\n4,4\n6,6\n", ":1 2 3 4 5 6", with({{"time_column", "time"}})},
        {"a.csv", "date,v\n2024-02-01,3\n2024-02-02,4\n2024-01-01,1\n2024-01-02,2\n", ":1 2 3 4"},
        {"a.csv", "t,v\n10,3\n2,1\n9,2\n", ":1 2 3"},
        {"a.csv", "t,v\n0,1\n0,2\n1,3\n1,4\n", ":1 2 3 4"},
        {"a.csv", "date,v\n13/01/2024,1\n01/03/2024,3\n02/02/2024,2\n", ":1 2 3"},
        {"a.csv", "date,v\n01/02/2024,2\n02/01/2024,1\n", ":1 2", with({{"dates", "dmy"}})},
        {"a.csv", "date,v\n01/02/2024,1\n01/03/2024,2\n", ":1 2"},
        {"a.csv", "Date;Time;v\n11.03.2004;00.00.00;2\n10.03.2004;23.00.00;1\n11.03.2004;01.00.00;3\n", ":1 2 3"},
        {"a.csv", "hour,year,month,day,v\n0,2024,1,1,2\n23,2023,12,31,1\n1,2024,1,1,3\n", ":1 2 3"},
        {"a.csv", "time,v\n2024-10-27T02:10:00+01:00,2\n2024-10-27T02:50:00+02:00,1\n", ":1 2"},
        {"a.csv", "id,stroke,point,x,y\na,0,0,1,2\na,0,1,3,4\na,1,0,5,6\n", ":1/2 3/4|5/6"},
        {"a.csv", "t,v\n0,0\n1,\n10,100\n", ":0 10 100", interpolate},
        {"a.csv", "date,v\n2024-02-28,0\n2024-02-29,\n2024-03-03,4\n", ":0 1 4", interpolate},
        {"a.csv", "label,t0,t1,t10\na,0,,100\n", "a:0 10 100", interpolate},
        {"a.csv", "name,1/14/20,1/13/20,2/1/20\na,2,1,3\n", "a:1 2 3"},
    });
    check_refusals({
        {"a.csv", "date,v\n01/02/2024,1\n02/01/2024,2\n", "give --dates dmy, mdy or ymd"},
        {"a.csv", "date,v\n01/01/2024,1\n01/02/2024,\n01/03/2024,2\n", "--dates", interpolate},
        {"a.csv", "t,v\n0,1\n1,2\n0,3\n1,4\n", "a.csv:4: the clock 't' seems to start again"},
        {"a.csv", "t,v\n0.1,1\n1.1,2\n2.1,3\n0.2,4\n1.2,5\n2.2,6\n", "a.csv:5: the clock 't' seems to start again"},
        {"a.csv", "time,v\n23:59:59,1\n00:00:00,2\n", "a.csv:3: the clock 'time' seems to start again"},
        {"a.csv", "millis,v\n5003,1\n5103,2\n1001,3\n1101,4\n", "a.csv:4: the clock 'millis' seems to start again"},
        {"a.csv", "date,time,half,v\n2024-01-01,11:00,AM,1\n2024-01-01,01:00,PM,2\n", "seems to start again"},
        {"a.csv", "t,v\n0,1\n1,2\n0,3\n1,4\n", "seems to start again", with({{"time_column", "t"}})},
        {"a.csv", "time,v\n0,1\n,2\n", "a.csv:3: the row has no time"},
        {"a.csv", "date,v\n2024-01-01,1\nsoon,2\n", "a.csv:3: 'soon' in column 'date' is not a date"},
    });
}

TEST_CASE("a shuffled clock is sorted, and one that restarts is not") {
    std::mt19937_64 random(1);
    for (std::size_t length = 20; length < 200; ++length) {
        std::vector<double> times(2 * length);
        std::vector<std::uint32_t> rows(times.size());
        std::iota(rows.begin(), rows.end(), 0);
        for (const std::uint32_t row : rows)
            times[row] = static_cast<double>(row % length) + static_cast<double>(row) / 1000;
        REQUIRE(sort_by_time(rows, times, ClockKind::relative) == length);
        std::ranges::shuffle(times, random);
        REQUIRE_FALSE(sort_by_time(rows, times, ClockKind::relative));
        REQUIRE(std::ranges::is_sorted(rows, {}, [&](std::uint32_t row) { return times[row]; }));
    }
}

TEST_CASE("dates are read as strftime writes them") {
    const auto [format, order] = GENERATE(table<const char*, DateOrder>({
        {"%F %T", DateOrder::ymd},
        {"%FT%TZ", DateOrder::ymd},
        {"%Y/%m/%d %H.%M.%S.000", DateOrder::ymd},
        {"%d.%m.%Y %T", DateOrder::dmy},
        {"%d/%m/%y %T UTC", DateOrder::dmy},
        {"%m/%d/%Y %I:%M:%S %p", DateOrder::mdy},
        {"%a, %d %b %Y %T +0000", DateOrder::ymd},
        {"%B %d, %Y %T", DateOrder::ymd},
        {"%d-%b-%y %T", DateOrder::ymd},
    }));
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 300; ++trial) {
        const auto time = static_cast<std::time_t>(random() % 3'000'000'000);
        std::array<char, 64> text{};
        std::strftime(text.data(), text.size(), format, std::gmtime(&time));
        INFO(text.data());
        REQUIRE(parse_moment(text.data()).value_or(Moment()).seconds[static_cast<std::size_t>(order)] == time);
    }
}

TEST_CASE("what is no date is not taken for one") {
    const char* const text =
        GENERATE("walk", "may", "S01-2024", "2024-13-01", "31/02/2024", "1-2", "10.0.0.1", "12", "t1", "mon 1");
    CHECK_FALSE(is_time_cell(text));
}

TEST_CASE("a header of numbers is told from data, or asked about") {
    check_reads({
        {"a.csv", ",0\n0,5\n1,7\n2,6\n", ":5 7 6"},
        {"a.csv", "0,1,2,3\n0.5,1,2,3\n4,5,6,7\n", ":0.5 1 2 3; :4 5 6 7", none},
        {"a.csv", "Country,1960,1961,1962,1963\nAruba,5,6,7,8\n", "Aruba:5 6 7 8"},
        {"a.csv", "time,101,205\n0,1,2\n1,3,4\n", ":1/2 3/4"},
        {"a.csv", "0,1,2,3\n4,5,6,7\n", "4:5 6 7", with({{"header", "yes"}, {"label_column", "first"}})},
        {"a.csv", "0,1,2,3\n4,5,6,7\n", "0:1 2 3; 4:5 6 7", with({{"header", "no"}, {"label_column", "first"}})},
        {"a_TRAIN.csv", "0,1,2,3\n4,5,6,7\n", "0:1 2 3; 4:5 6 7"},
        {"a.csv", "v\n1\n\"\"\n3\n", ":1 2 3", interpolate},
        {"a.csv",
         "TOA5,site,69096\nTIMESTAMP,Temp,RH\nTS,degC,%\n,Avg,Smp\n2024-01-01 00:00,1,2\n2024-01-01 00:10,3,4\n",
         ":1/2 3/4"},
    });
    check_refusals({
        {"a.csv", "0,1,2,3\n4,5,6,7\n", "a.csv:1: the row may number the columns, or be data; give --header", none},
        {"a.csv", "0,1\n0.5,1.5\n", "--header", none},
    });
}

TEST_CASE("a mark that may group thousands is asked about, wherever it stands") {
    check_refusals({
        {"a.tsv", "a\t0,5\t1.500\t2\n", "a.tsv:1: '1.500' may be a decimal or thousands"},
        {"a.tsv", "a\t1\t1.500\nb\t0,5\t2\n", "a.tsv:1: '1.500' may be a decimal or thousands"},
        {"a.csv", "a;0.5;2\nb;1,500;2\n", "a.csv:2: '1,500' may be a decimal or thousands"},
    });
    check_reads({{"a.tsv", "a\t1\t1.500\n", "a:1 1.5"}, {"a.tsv", "a\t0,5\t1,500\n", "a:0.5 1.5"}});
}

}  // namespace
}  // namespace sketchwarp::testing
