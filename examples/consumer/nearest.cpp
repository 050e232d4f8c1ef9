// Prints the three nearest references of each query, as `sketchwarp search -k 3 --csv` does.
#include <iostream>
#include <sketchwarp/error.hpp>
#include <sketchwarp/read.hpp>
#include <sketchwarp/search.hpp>

int main(int argc, char** argv) try {
    if (argc != 3) throw sketchwarp::UsageError("give two files: the references and the queries");
    const sketchwarp::DatasetPair data = sketchwarp::read_pair(argv[1], argv[2]);
    const sketchwarp::Index index(data.references);
    const sketchwarp::SearchResult result = index.search(data.queries, 3);

    std::cout.precision(17);
    std::cout << "query,rank,index,label,distance\n";
    for (std::size_t query = 0; query < data.queries.size(); ++query) {
        for (int rank = 0; const sketchwarp::Neighbour& neighbour : result.of(query)) {
            std::cout << query << ',' << ++rank << ',' << neighbour.index << ','
                      << data.references.label(neighbour.index) << ',' << neighbour.distance << '\n';
        }
    }
} catch (const sketchwarp::Error& error) {
    std::cerr << "nearest: " << error.what() << '\n';
    return 1;
}
